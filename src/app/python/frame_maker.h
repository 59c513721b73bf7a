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

// A frame stays on the host or on its GPU, and RGB stays RGB; the job's own stages do the rest. All arrays
// that one maker gets must have one format, and lie in one place.
class FrameMaker {
 public:
  enum class Arrays {
    kRefilled,  // The caller may change them as soon as the frame is made.
    kLasting,   // They outlive the job, so frames may be read in place.
  };

  // It hears what the RGB samples of a frame were like.
  using Judge = std::function<void(const scale::RgbCensus&)>;

  FrameMaker(const Format& format, const video::Destination& destination);

  // Throws a UsageError for a sample that the depth cannot hold. Messages call the frame `index`.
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
