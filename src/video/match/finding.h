// A finding records which frames were left out, missing, frozen, cropped or reinterpreted.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "lockstep/diagnostic.h"

namespace lockstep::video {

enum class Side { kReference, kDistorted };

inline std::string_view name_of(Side side) { return side == Side::kReference ? "reference" : "distorted"; }

// A span is a run of one video's frames, which are numbered from the video's start.
struct FrameSpan {
  uint64_t first = 0;
  uint64_t frames = 0;
  // The times are in seconds since the video's first frame, and are absent if it has no timestamps.
  std::optional<double> start;
  std::optional<double> end;

  // Returns a text such as "20 frames (0 to 19, at 0:00.000)".
  std::string describe() const;

  bool operator==(const FrameSpan&) const = default;
};

struct Finding {
  Diagnostic diagnostic;
  Side side = Side::kDistorted;
  // A finding that applies to all scored frames has an empty span until the run ends.
  FrameSpan span;

  bool operator==(const Finding&) const = default;
};

// Appends `more`, or merges it into the last span if the two are adjacent.
void extend(std::vector<FrameSpan>& spans, const FrameSpan& more);

// Returns a text such as "1 frame" or "2 frames".
std::string count_text(uint64_t frames);

// Returns a text such as "1:02.500" or "1:01:02.500".
std::string time_text(double seconds);

}  // namespace lockstep::video
