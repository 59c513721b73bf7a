// Tells whether the thread that feeds a stream is what limits its speed.
#pragma once

#include <algorithm>
#include <cstdint>

#include "lockstep/plan.h"

namespace lockstep {

// A GPU outruns the thread that feeds it large pictures, so work on them is worth taking off that thread.
inline bool caller_sets_pace(const Plan& plan) {
  constexpr int64_t kSamplesWorthAThread = int64_t{1280} * 720;
  return int64_t{plan.format().width} * plan.format().height >= kSamplesWorthAThread &&
         std::ranges::any_of(plan.placements(),
                             [](const Placement& metric) { return metric.backend != "cpu"; });
}

}  // namespace lockstep
