#include "app/job/replay.h"

namespace lockstep::job {

Replay::Replay(const Job& job) : job_(&job) {
  for (size_t i = 0; i < job.renditions().size(); ++i) places_.emplace_back(i);
}

Replay::Replay(std::unique_ptr<const Job> job, std::vector<std::optional<size_t>> places)
    : owned_(std::move(job)), job_(owned_.get()), places_(std::move(places)) {}

// A file may have been removed or changed since it was scored. The scores are valid without its pictures, so
// pairs() and coded_frames() ignore errors.
std::vector<video::PicturePair> Replay::pairs(std::span<const video::PairChoice> choices) const {
  std::vector<video::PicturePair> pairs(choices.size());
  if (job_ == nullptr) return pairs;
  std::vector<video::PairChoice> readable;
  std::vector<size_t> positions;
  for (size_t i = 0; i < choices.size(); ++i) {
    const std::optional<size_t>& place = places_.at(choices[i].rendition);
    if (!place) continue;
    readable.push_back({*place, choices[i].frame});
    positions.push_back(i);
  }
  try {
    for (size_t i = 0; video::PicturePair & pair : job_->read_pairs(readable))
      pairs[positions[i++]] = std::move(pair);
  } catch (const Error&) {
    return std::vector<video::PicturePair>(choices.size());
  }
  return pairs;
}

std::vector<video::CodedFrame> Replay::coded_frames(size_t rendition) const {
  const std::optional<size_t> place = job_ != nullptr ? places_.at(rendition) : std::nullopt;
  try {
    return place ? job_->read_coded_frames(*place) : std::vector<video::CodedFrame>();
  } catch (const Error&) {
    return {};
  }
}

}  // namespace lockstep::job
