// Turns frames of arrays into frames of a job.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>

#include "app/python/arrays.h"
#include "capi/frame_copier.h"
#include "gpu/transfer.h"
#include "video/read/source.h"

namespace lockstep::python {

// A frame stays on the host or on its GPU, and RGB stays RGB, since the job's own stages do the rest. All
// arrays that one maker gets must have the same format, and be on the same device.
class FrameMaker {
 public:
  enum class Arrays {
    // The caller may overwrite the arrays as soon as the frame is made, so they are copied.
    kRefilled,
    // The arrays outlive the job, so frames may be read in place.
    kLasting,
  };

  // A judge is given the statistics of a frame's RGB samples, and may throw.
  using Judge = std::function<void(const scale::RgbCensus&)>;

  FrameMaker(const Format& format, const video::Destination& destination);

  // Throws a UsageError for a sample that exceeds the bit depth. `index` is the frame's number in messages.
  video::Frame make(const ArrayVideo& array, int64_t frame, uint32_t index, Arrays arrays, Judge judge = {});

  Picture on_host(const Picture& picture) { return downloader_.on_host(picture); }

 private:
  Picture make_yuv(const ArrayVideo& array, int64_t frame, uint32_t index, Arrays arrays);
  Picture copy_levels(const scale::RgbSamples& samples, const DeviceHandle& device, const Judge& judge);
  Picture with_repeated_chroma(const Picture& picture);

  simd::Target target_;
  PicturePool pool_;
  gpu::Downloader downloader_;
  std::optional<capi::FrameCopier> copier_;
  std::optional<PicturePool> levels_;
  std::optional<scale::GpuRgbConverter> converter_;
  std::unique_ptr<gpu::Lane> lane_;
};

}  // namespace lockstep::python
