// Finds the runs of pairs that fit best, by dynamic programming.
#pragma once

#include <cstdint>
#include <vector>

#include "video/match/cadence.h"

namespace lockstep::video {

// What a new shift costs. A good pair earns up to 2 and a bad one nothing, so a freeze that shifts nothing
// never pays for an edit.
inline constexpr double kEditCost = 2;

// Consecutive distorted frames with no edit between them.
struct Stretch {
  int64_t first = 0;
  std::vector<int64_t> references;

  int64_t size() const { return std::ssize(references); }
  int64_t end() const { return first + size(); }
};

struct Chain {
  std::vector<Stretch> stretches;  // In order, and at least one.
  double earnings = 0;
};

Chain best_chain(const Index& reference, const Index& distorted, const Cadence& cadence);

}  // namespace lockstep::video
