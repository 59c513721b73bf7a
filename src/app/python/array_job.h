// What job::Job is for files, for frames that the caller hands over.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "app/job/rendition.h"
#include "app/job/settings.h"
#include "app/python/arrays.h"
#include "app/python/cuda_frames.h"
#include "app/python/run.h"
#include "lockstep/scorer.h"

namespace lockstep::python {

// In every list of videos the reference comes first.
class ArrayJob {
 public:
  enum class Arrays {
    kRefilled,  // once `push` returns
    kLasting,   // they are the whole videos, and outlive the job
  };

  // Plans for frames like these.
  ArrayJob(job::Settings settings, const job::Hooks& hooks, std::span<const ArrayVideo> videos, Arrays arrays,
           std::optional<double> frame_rate);

  // Scores one frame of each. A refused frame changes nothing.
  void push(std::span<const ArrayVideo> videos, int64_t frame);

  uint32_t frames() const { return frames_; }

  // Once only.
  Run finish();

 private:
  void check(std::span<const ArrayVideo> videos) const;
  job::Rendition describe(const job::Hooks& hooks, std::span<const ArrayVideo> videos);
  std::vector<Picture> pictures_of(std::span<const ArrayVideo> videos, int64_t frame);
  CudaFrames& cuda_frames(int gpu);

  job::Settings settings_;
  Arrays arrays_;
  video::SourceInfo reference_;
  std::vector<job::Rendition> renditions_;
  DeviceHandle device_;
  std::optional<CudaFrames> cuda_frames_;
  uint32_t frames_ = 0;
  std::chrono::steady_clock::time_point start_;
  std::optional<Scorer> scorer_;  // last, since it writes into the renditions
};

}  // namespace lockstep::python
