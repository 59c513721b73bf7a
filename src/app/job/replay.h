// Reads the videos of a finished run again, for the pictures and the frame sizes in a report.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "app/job/job.h"

namespace lockstep::job {

class Replay {
 public:
  // This one has no video.
  Replay() = default;

  // Of all renditions of a job, which must outlive it.
  explicit Replay(const Job& job);

  // `places` says for each rendition of a run where it is among those of the job, if it is there.
  Replay(std::unique_ptr<const Job> job, std::vector<std::optional<size_t>> places);

  // Gives a pair for each choice, which is empty if it cannot be read.
  std::vector<video::PicturePair> pairs(std::span<const video::PairChoice> choices) const;

  // Empty unless the rendition is a compressed file.
  std::vector<video::CodedFrame> coded_frames(size_t rendition) const;

 private:
  std::unique_ptr<const Job> owned_;
  const Job* job_ = nullptr;
  std::vector<std::optional<size_t>> places_;
};

}  // namespace lockstep::job
