// Decides where pairs are cut into segments that sessions read side by side.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "video/match/match.h"

namespace lockstep::video {

// One video, as far as it matters where a session may enter it.
struct Entries {
  FrameMap map;
  Side side = Side::kReference;
  uint64_t frames = 0;
  std::optional<std::vector<uint64_t>>
      exact;        // The frames from which decoding is exact. Null stands for all.
  double cost = 1;  // Of decoding one frame.
};

struct CutSettings {
  uint64_t first = 0;
  uint64_t lead_in = 1;  // How many pairs a session reads before its segment.
  size_t sessions = 1;
};

// The pairs at which the segments after the first start, and then the end of the last. The first video is the
// reference, and pairs end when it or all others do.
std::vector<uint64_t> find_cuts(std::span<const Entries> videos, const CutSettings& settings);

}  // namespace lockstep::video
