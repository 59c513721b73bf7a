// Proposes the shifts at which blocks of distorted frames may lie in the reference.
#pragma once

#include <cstdint>
#include <vector>

#include "video/match/cadence.h"

namespace lockstep::video {

inline constexpr int64_t kBlockFrames = 32;

// Returns how far a shift may jump, in reference frames: ten minutes, counted at 60 to 240 frames a second.
// This bound keeps the time of a search linear in the videos' length.
int64_t search_reach(const Index& reference);

// Returns, for each block, the shifts from the cadence that are worth a closer look. A wrong one only costs
// time.
std::vector<std::vector<int64_t>> propose_shifts(const Index& reference, const Index& distorted,
                                                 const Cadence& cadence);

}  // namespace lockstep::video
