// All that was decided about two videos. Reading only carries it out.
#pragma once

#include <optional>
#include <vector>

#include "video/match/finding.h"
#include "video/match/frame_map.h"
#include "video/read/source_info.h"

namespace lockstep::video {

// How one video is to be understood.
struct Interpretation {
  std::optional<Window> crop;

  // These replace its tags, unless they are unknown or empty.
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

  // The map is of the whole videos. If not, it rests on an assumption that reading will test, or covers a
  // part.
  bool complete = false;

  // The map comes from an index of the videos from their start, so no part of it is merely assumed.
  bool indexed = false;
};

}  // namespace lockstep::video
