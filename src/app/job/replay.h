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
  // A default Replay has no videos, so all its results are empty.
  Replay() = default;

  // Reads any rendition of the job, which must outlive this object.
  explicit Replay(const Job& job);

  // `places` gives, for each rendition of the run, its index in `job`, or null if the job lacks it.
  Replay(std::unique_ptr<const Job> job, std::vector<std::optional<size_t>> places);

  // Gives a pair for each choice, which is empty if it cannot be read.
  std::vector<video::PicturePair> pairs(std::span<const video::PairChoice> choices) const;

  // Returns nothing unless the rendition is a compressed file.
  std::vector<video::CodedFrame> coded_frames(size_t rendition) const;

 private:
  std::unique_ptr<const Job> owned_;
  const Job* job_ = nullptr;
  std::vector<std::optional<size_t>> places_;
};

}  // namespace lockstep::job
