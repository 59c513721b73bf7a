// Scores the renditions that share their reference pictures, which are analysed once, or takes the sums that
// sessions have made of them.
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

  // It starts at the first frame that a keeper lacks. The keepers and the observer must outlive it.
  GroupRun(LadderPlan plan, std::vector<Member> members, unsigned threads, const Observer& observer);

  // The first pair that it needs lies a little before the first whose sums it needs.
  uint32_t first_scored() const { return start_; }
  uint32_t first_pair() const;

  // Returns how many pairs there were.
  size_t push(const video::Pairs& pairs);

  // Gives the keepers the sums of all pairs so far.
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
