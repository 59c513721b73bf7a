// Finds the sequence of matching stretches with the highest score, by dynamic programming.
#pragma once

#include <cstdint>
#include <vector>

#include "video/match/cadence.h"

namespace lockstep::video {

// Each change of shift lowers a chain's score by this much. A good pair adds up to 2 and a bad one nothing,
// so a freeze that shifts nothing is never mistaken for an edit.
inline constexpr double kEditCost = 2;

// A stretch is a run of consecutive distorted frames with no edit inside it, and their reference frames.
struct Stretch {
  int64_t first = 0;
  std::vector<int64_t> references;

  int64_t size() const { return std::ssize(references); }
  int64_t end() const { return first + size(); }
};

struct Chain {
  // There is at least one stretch, and they are in order.
  std::vector<Stretch> stretches;
  double score = 0;
};

Chain best_chain(const Index& reference, const Index& distorted, const Cadence& cadence);

}  // namespace lockstep::video
