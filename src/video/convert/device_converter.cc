#include "video/convert/device_converter.h"

#include <utility>

#include "core/arithmetic.h"

namespace lockstep::video {

DeviceConverter::DeviceConverter(const Destination& destination, const scale::Change& change, int planes)
    : device_(destination.device),
      change_(change),
      source_planes_(planes > 1 || destination.thumbnails ? change.from.planes() : 1),
      scaler_(*device_, change, planes),
      pictures_(gpu::picture_pool(device_, gpu::Memory::kDevice, change.to, planes)),
      lane_(device_->make_lane()) {
  if (!destination.thumbnails) return;
  of_result_.emplace(device_, change.to, DeviceThumbnails::Planes{0, planes});
  if (planes == 1) of_source_chroma_.emplace(device_, change.from, DeviceThumbnails::Planes{1, 3});
}

Picture DeviceConverter::upload(const Picture& picture, gpu::Uploads& uploads) {
  if (!picture.on_host()) return uploads.held.emplace_back(picture);
  if (std::exchange(uploaded_, picture.format()) != picture.format())
    uploader_.emplace(device_, picture.format(), source_planes_);
  return uploader_.value().on_device(picture, uploads);
}

DeviceConverter::Samples DeviceConverter::locate(const Frame& frame, gpu::Uploads& uploads) {
  if (!frame.surface) return {gpu::components_of(upload(frame.picture, uploads))};
  const Surface& surface = *frame.surface;
  if (surface.lend_images) {
    if (!importer_) importer_ = make_image_importer(device_);
    surface.lend_images([&](vulkan::ForeignFrame images) {
      // Images of subsampled video have an even size.
      images.format.width = round_up(images.format.width, 2);
      images.format.height = round_up(images.format.height, 2);
      uploads.held.push_back(importer_->import({&images, 1}, source_planes_, 0).front().picture);
    });
    return {gpu::components_of(uploads.held.back())};
  }
  const auto& [luma, chroma] = surface.planes;
  const auto cb = reinterpret_cast<Address>(chroma.data);
  const auto chroma_pitch = static_cast<int>(chroma.pitch);
  return {.components = {{{reinterpret_cast<Address>(luma.data), static_cast<int>(luma.pitch)},
                          {cb, chroma_pitch, 2},
                          {cb + surface.format.sample_bytes(), chroma_pitch, 2}}},
          .shift = 8 * surface.format.sample_bytes() - surface.format.depth};
}

void DeviceConverter::convert(const Window& window, Frame& frame) {
  if (frame.fill) std::exchange(frame.fill, nullptr)();
  gpu::Uploads uploads;
  auto [components, shift] = locate(frame, uploads);
  const Format& from = change_.from;
  for (int plane = 0; plane < from.planes(); ++plane) {
    gpu::Component& component = components.at(plane);
    component.first += window.offset_in(from, plane, component.pitch, component.step);
  }

  frame.picture = pictures_.take().with_odd_chroma();
  gpu::Submission submission{.uploads = uploads.copies};
  scaler_.encode(components, shift, frame.picture, submission.dispatches);
  if (of_source_chroma_) of_source_chroma_->gather(components, {.shift = shift}, submission);
  if (of_result_) of_result_->gather(gpu::components_of(frame.picture), {}, submission, /*stage=*/1);
  for (std::future<void>& copy : uploads.staging) copy.get();
  lane_->submit(submission);
  lane_->wait();

  if (of_source_chroma_) of_source_chroma_->give_to(frame);
  if (of_result_) of_result_->give_to(frame);
  // The surface is released at once, since a decoder has few of them.
  frame.surface.reset();
  frame.decoded.reset();
}

}  // namespace lockstep::video
