// Weighs a shift that the pictures suggest against the pairing that would apply without it.
#pragma once

#include <cstdint>

#include "video/match/chain.h"

namespace lockstep::video {

// Evidence is scaled so that this value proves a shift. Even the poorest encodes that are in sync reach less
// than half of it.
inline constexpr double kOverwhelmingEvidence = 1;

// Returns how much better `stretch` fits than `rival`, which pairs the same distorted frames differently.
double evidence_for(const Index& reference, const Index& distorted, const Stretch& stretch,
                    const Stretch& rival);

}  // namespace lockstep::video
