// Faults that are scored as they are, but that a score alone would not name.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "video/match/finding.h"
#include "video/match/frame_map.h"
#include "video/match/index.h"

namespace lockstep::video {

// What one pair shows. It depends on no pair but the one before, so a clip's chunks mark alike. Chunks store
// these values.
using Marks = uint8_t;
inline constexpr Marks kDistanceBits = 15;  // The binary logarithm of the pictures' distance.
inline constexpr Marks kHeld = 16;          // The distorted video stands still, and the reference does not.
inline constexpr Marks kStill = 32;         // The distorted video stands still.
inline constexpr Marks kColourSeen = 64;    // The chroma of this pair was looked at.
inline constexpr Marks kColourLost = 128;

Marks mark_luma(const Fit& fit);
Marks mark_chroma(const ColourSample& reference, const ColourSample& distorted);

// Whether the pair may lie in a freeze or among foreign frames.
bool is_suspect(Marks marks);

// `marks` and `times` are by pair; the times may be empty. `path` is that of the distorted video.
std::vector<Finding> find_defects(std::span<const Marks> marks, const FrameMap& map,
                                  std::span<const double> times, const std::string& path);

}  // namespace lockstep::video
