// A match records every decision about how two videos correspond. The readers only carry it out.
#pragma once

#include <optional>
#include <vector>

#include "video/match/finding.h"
#include "video/match/frame_map.h"
#include "video/read/source_info.h"

namespace lockstep::video {

// An interpretation says how one video must be read.
struct Interpretation {
  std::optional<Window> crop;

  // The range and the matrix replace the video's own tags, unless they are unknown or empty.
  Range range = Range::kUnknown;
  std::string matrix;

  bool telecined = false;

  bool operator==(const Interpretation&) const = default;
};

inline uint64_t frame_of(const FramePair& pair, Side side) {
  return side == Side::kReference ? pair.reference : pair.distorted;
}

struct Match {
  FrameMap frames;
  Interpretation reference;
  Interpretation distorted;
  std::vector<Finding> findings;

  // If true, `frames` covers the whole videos. Otherwise it covers only a part, or is an assumption that is
  // checked during reading.
  bool complete = false;

  // If true, `frames` comes from an index of the videos from their start, so none of it is merely assumed.
  bool indexed = false;
};

}  // namespace lockstep::video
