// Reads a few pairs from anywhere in videos whose matches are known.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "video/match/geometry.h"
#include "video/pair/matcher.h"

namespace lockstep::video {

struct PairChoice {
  size_t rendition = 0;
  uint32_t frame = 0;  // The index of the pair.

  auto operator<=>(const PairChoice&) const = default;
};

// Gives a pair for each choice, with all planes and as it is scored. It is empty if a video cannot seek, or
// lacks the frame. Each video is read by one thread, from the last key frame before each frame, and a frame
// of the reference is read only once.
std::vector<PicturePair> read_scattered_pairs(Matcher& matcher, std::span<const PairChoice> choices);

}  // namespace lockstep::video
