// Decides where pairs are cut into segments that sessions read side by side.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "video/match/match.h"

namespace lockstep::video {

// Describes where a session can start to decode one video.
struct EntryPoints {
  FrameMap map;
  Side side = Side::kReference;
  uint64_t frames = 0;
  // Decoding is exact when it starts at one of these frames. Null means at any frame.
  std::optional<std::vector<uint64_t>> exact;
  // This is the relative cost of decoding one frame.
  double cost = 1;
};

struct CutSettings {
  uint64_t first = 0;
  // A session reads this many pairs before the start of its segment.
  uint64_t lead_in = 1;
  size_t sessions = 1;
};

// Returns the first pair of each segment but the first, followed by the end of the last segment. The first
// video is the reference, and the pairs end when it ends or all the others have.
std::vector<uint64_t> find_cuts(std::span<const EntryPoints> videos, const CutSettings& settings);

}  // namespace lockstep::video
