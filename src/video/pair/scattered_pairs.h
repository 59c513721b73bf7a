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
  // This is the index of the pair in the rendition's frame map.
  uint32_t frame = 0;

  auto operator<=>(const PairChoice&) const = default;
};

// Returns a pair for each choice, with all planes and converted as for scoring. A pair is empty if a video
// cannot seek or lacks the frame. Each video is read by one thread, from the last key frame before each
// frame, and a frame of the reference is read only once.
std::vector<PicturePair> read_scattered_pairs(Matcher& matcher, std::span<const PairChoice> choices);

}  // namespace lockstep::video
