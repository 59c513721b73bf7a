// The caller's arrays as videos of a job.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "app/python/arrays.h"
#include "app/python/cuda_frames.h"
#include "gpu/transfer.h"
#include "video/convert/device_thumbnails.h"
#include "video/read/video.h"

namespace lockstep::python {

video::SourceInfo describe(const ArrayVideo& array, std::optional<double> frame_rate);

// Turns frames of arrays into those that a destination wants.
class FrameMaker {
 public:
  enum class Arrays {
    kRefilled,  // The caller may change them as soon as the frame is made.
    kLasting,   // They outlive the job, so frames may be read in place.
  };

  FrameMaker(const Format& format, const video::Destination& destination);

  // Throws a UsageError for a sample that the depth cannot hold. Messages call the frame `index`.
  video::Frame make(const ArrayVideo& array, int64_t frame, uint32_t index, Arrays arrays);

 private:
  video::Frame make_on_gpu(const ArrayVideo& array, int64_t frame, uint32_t index);
  Picture with_repeated_chroma(const Picture& picture);

  video::Destination destination_;
  PicturePool pool_;
  std::optional<CudaFrames> cuda_frames_;
  std::optional<video::DeviceThumbnails> thumbnails_;
  std::unique_ptr<gpu::Lane> lane_;
  gpu::Downloader downloader_;
};

// All frames of the array, which must outlive the job.
video::Video video_of(const ArrayVideo& array, std::optional<double> frame_rate);

// A video whose frames the caller hands over one by one, each before the job's step that reads it.
class PushedSource final : public video::Source {
 public:
  explicit PushedSource(video::SourceInfo info) : info_(std::move(info)) {}

  // Once the job has started.
  FrameMaker& maker() { return maker_.value(); }
  void put(video::Frame frame) { waiting_ = std::move(frame); }

  const video::SourceInfo& info() const override { return info_; }
  void start(const video::Destination& destination) override { maker_.emplace(info_.format, destination); }
  std::optional<video::Frame> next(const WarningSink& /*report*/) override {
    return std::exchange(waiting_, std::nullopt);
  }
  uint64_t skip(uint64_t count, const WarningSink& report) override { return discard(count, report); }

 private:
  video::SourceInfo info_;
  std::optional<FrameMaker> maker_;
  std::optional<video::Frame> waiting_;
};

}  // namespace lockstep::python
