#include "app/python/frame_maker.h"

#include <algorithm>
#include <cstring>

#include "app/python/cuda_frames.h"
#include "app/python/host_frames.h"
#include "video/convert/memory_frames.h"

namespace lockstep::python {

FrameMaker::FrameMaker(const Format& format, const video::Destination& destination)
    : target_(simd::best_target(destination.cpumask)),
      pool_(destination.pool(format)),
      downloader_(pool_.planes()) {}

video::Frame FrameMaker::make(const ArrayVideo& array, int64_t frame, uint32_t index, Arrays arrays,
                              Judge judge) {
  if (!array.is_rgb()) return {.picture = make_yuv(array, frame, index, arrays), .time = index};
  video::RgbFrame rgb{array.rgb_samples(frame), array.gpu() ? cuda_device(*array.gpu()) : nullptr};
  if (arrays == Arrays::kLasting) {
    rgb.judge = std::move(judge);
  } else {
    rgb.owner = copy_levels(rgb.samples, rgb.device, judge);
    rgb.samples = scale::rgb_samples_of(rgb.owner);
  }
  return {.time = index, .rgb = std::make_shared<const video::RgbFrame>(std::move(rgb))};
}

Picture FrameMaker::make_yuv(const ArrayVideo& array, int64_t frame, uint32_t index, Arrays arrays) {
  Picture picture;
  if (const std::optional<int> gpu = array.gpu()) {
    if (!copier_) copier_.emplace(cuda_device(*gpu), pool_.format(), pool_.planes());
    picture = copy_within_device(array, frame, index, pool_.planes(), *copier_);
  } else {
    if (arrays == Arrays::kLasting) picture = borrow_frame(array, frame, pool_.planes());
    if (!picture) picture = copy_frame(array, frame, pool_);
    check_samples(picture, pool_.planes(), array, index);
  }
  return array.has_odd_chroma() || pool_.planes() == 1 ? picture : with_repeated_chroma(picture);
}

// Copies RGB as integer levels. It is not converted yet, since the YUV that it must become depends on the
// other video.
Picture FrameMaker::copy_levels(const scale::RgbSamples& samples, const DeviceHandle& device,
                                const Judge& judge) {
  const Format& format = pool_.format();
  if (!levels_)
    levels_ = device ? gpu::picture_pool(device, gpu::Memory::kDevice, format, 3) : PicturePool(format, 3);
  Picture picture = levels_->take();
  if (!device) {
    judge(scale::convert_rgb(samples, std::nullopt, picture, target_));
    return picture;
  }
  if (!converter_) converter_.emplace(*device, std::nullopt);
  if (!lane_) lane_ = device->make_lane();
  gpu::Submission submission;
  converter_->encode(samples, picture, submission);
  lane_->submit(submission);
  lane_->wait();
  judge(converter_->census());
  return picture;
}

// Repeats the last row and column of chroma. Arrays of an odd size may have their chroma size rounded down,
// but a job's frames have it rounded up.
Picture FrameMaker::with_repeated_chroma(const Picture& picture) {
  const Picture given = downloader_.on_host(picture);
  Picture whole = pool_.take().with_odd_chroma();
  const size_t sample = given.format().sample_bytes();
  for (int plane = 0; plane < pool_.planes(); ++plane) {
    const size_t bytes = given.width(plane) * sample;
    for (int y = 0; y < whole.height(plane); ++y) {
      std::byte* row = whole.plane(plane).row<std::byte>(y);
      std::memcpy(row, given.plane(plane).row<std::byte>(std::min(y, given.height(plane) - 1)), bytes);
      if (whole.width(plane) > given.width(plane)) std::memcpy(row + bytes, row + bytes - sample, sample);
    }
  }
  return whole;
}

}  // namespace lockstep::python
