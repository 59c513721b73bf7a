#include "video/convert/device_thumbnails.h"

#include <algorithm>

#include "gpu/transfer.h"

namespace lockstep::video {

DeviceThumbnails::DeviceThumbnails(const DeviceHandle& device, const Format& format, Planes planes)
    : format_(format), planes_(planes), repacker_(*device, format) {
  const Format strip{format.width, std::max(first_row(planes.end), 1), format.depth, Chroma::k400};
  rows_ = gpu::picture_pool(device, gpu::Memory::kDevice, strip, 1).take();
  on_host_ = device->allocate(rows_.plane(0).pitch * strip.height, gpu::Memory::kPinned);
}

int DeviceThumbnails::first_row(int plane) const {
  int row = 0;
  for (int earlier = planes_.first; earlier < plane; ++earlier) row += thumbnail_rows(format_, earlier).count;
  return row;
}

void DeviceThumbnails::gather(std::span<const gpu::Component> components, const gpu::SampleBits& bits,
                              gpu::Submission& submission, int stage) const {
  const Plane& strip = rows_.plane(0);
  for (int plane = planes_.first; plane < planes_.end; ++plane) {
    const SampledRows rows = thumbnail_rows(format_, plane);
    if (rows.count == 0 || format_.plane_width(plane) == 0) continue;
    gpu::Component sampled = components[plane];
    sampled.first += static_cast<Address>(rows.first) * sampled.pitch;
    sampled.pitch *= rows.step;
    const Picture part({format_.plane_width(plane), rows.count, format_.depth, Chroma::k400},
                       {Plane{strip.row<std::byte>(first_row(plane)), strip.pitch}}, nullptr, rows_.block());
    submission.dispatches.emplace_back(repacker_.dispatch(sampled, bits, part, 0)).stage = stage;
  }
  const auto* buffer = dynamic_cast<const gpu::Buffer*>(rows_.block());
  submission.downloads.push_back(
      {{buffer, 0, static_cast<size_t>(strip.pitch * rows_.format().height)}, on_host_.get(), 0});
}

void DeviceThumbnails::give_to(Frame& frame) const {
  const auto thumbnail_of = [&](int plane) {
    const ptrdiff_t pitch = rows_.plane(0).pitch;
    return thumbnail_of_rows(format_, plane, {on_host_->data() + first_row(plane) * pitch, pitch});
  };
  if (planes_.first == 0) frame.thumbnail = thumbnail_of(0);
  if (planes_.end > 1)
    frame.chroma_thumbnails =
        std::make_shared<const ChromaThumbnails>(ChromaThumbnails{thumbnail_of(1), thumbnail_of(2)});
}

}  // namespace lockstep::video
