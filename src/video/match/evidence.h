// Weighs a shift that the pictures suggest against the one that would stand without it.
#pragma once

#include <cstdint>

#include "video/match/chain.h"

namespace lockstep::video {

// Evidence is scaled so that this is overwhelming. The poorest encodes of sound pairs reach less than half.
inline constexpr double kOverwhelmingEvidence = 1;

// How strongly the pictures prefer the stretch to its rival, which has the same distorted frames.
double evidence_for(const Index& reference, const Index& distorted, const Stretch& stretch,
                    const Stretch& rival);

}  // namespace lockstep::video
