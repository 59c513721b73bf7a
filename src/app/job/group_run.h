// Scores the renditions that share their reference pictures, which are analysed once.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "app/job/job.h"
#include "lockstep/scorer.h"
#include "video/pair/pair_reader.h"

namespace lockstep::job {

// The first pair that a plan needs.
uint32_t first_pair(const Plan& plan, const Settings& settings);

class GroupRun {
 public:
  // `members` are indices of `renditions`. All must outlive it.
  GroupRun(std::span<Rendition> renditions, std::span<const size_t> members, const Settings& settings,
           unsigned threads, const Observer& observer);

  // Returns how many pairs there were.
  size_t push(const video::Pairs& pairs, const video::PairReader& reader);

  // Finishes the frames that those pushed so far decide.
  void settle();

 private:
  struct Member {
    size_t index;
    Rendition* rendition;
    std::vector<Predictor> predictors;
    bool ended = false;
  };

  void on_sums(uint32_t frame, std::span<const std::byte> sums);
  void end(size_t member);
  void finish_frames(Member& member, uint32_t undecided);
  void finish_decided_frames();

  const Settings& settings_;
  const Observer& observer_;
  Plan plan_;
  std::vector<Member> members_;
  uint32_t summed_ = 0;
  std::optional<Scorer> scorer_;
};

}  // namespace lockstep::job
