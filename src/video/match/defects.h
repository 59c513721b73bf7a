// Finds freezes, replaced frames and lost colour. They are scored as they are, but a low score alone would
// not say what went wrong.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "video/match/finding.h"
#include "video/match/frame_map.h"
#include "video/match/index.h"

namespace lockstep::video {

// Marks are flags that describe one pair. They depend only on that pair and the one before, so a clip gets
// the same marks when it is scored in chunks. Chunk files store these values, so they must not change.
using Marks = uint8_t;
// These bits hold the distance between the two pictures, on a scale of binary logarithms.
inline constexpr Marks kDistanceBits = 15;
// The distorted video stands still while the reference moves.
inline constexpr Marks kHeld = 16;
// The distorted video stands still, whatever the reference does.
inline constexpr Marks kStill = 32;
// The chroma of this pair was compared, and the next flag says whether the distorted picture has lost it.
inline constexpr Marks kColourSeen = 64;
inline constexpr Marks kColourLost = 128;

Marks mark_luma(const Fit& fit);
Marks mark_chroma(const ColourSample& reference, const ColourSample& distorted);

// True if the pair may be part of a freeze, or its distorted frame may show something else.
bool is_suspect(Marks marks);

// `marks` and `times` have an entry for each pair, but `times` may be empty. `path` names the distorted
// video.
std::vector<Finding> find_defects(std::span<const Marks> marks, const FrameMap& map,
                                  std::span<const double> times, const std::string& path);

}  // namespace lockstep::video
