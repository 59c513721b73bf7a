// Scores a group of renditions that share their reference pictures, analysing the reference only once. If
// sessions have already scored the pairs, it only passes their sums on.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "app/job/score_keeper.h"
#include "lockstep/scorer.h"

namespace lockstep::job {

class GroupRun {
 public:
  struct Member {
    size_t rendition;
    ScoreKeeper* keeper;
  };

  // Scoring starts at the first frame that any keeper lacks. The keepers and the observer must outlive this
  // object.
  GroupRun(LadderPlan plan, std::vector<Member> members, unsigned threads, const Observer& observer);

  // Reading starts at first_pair(), a little before first_scored(), since temporal metrics need earlier
  // frames.
  uint32_t first_scored() const { return start_; }
  uint32_t first_pair() const;

  // Returns how many of the renditions had a pair to score.
  size_t push(const video::Pairs& pairs);

  // Waits until the keepers have the sums of all pairs that were pushed.
  void wait();

 private:
  Scorer& scorer();
  void on_sums(uint32_t frame, std::span<const std::byte> sums);

  const Observer& observer_;
  LadderPlan plan_;
  unsigned threads_;
  std::vector<Member> members_;
  uint32_t start_ = UINT32_MAX;
  std::optional<Scorer> scorer_;
};

}  // namespace lockstep::job
