// What was left out, missing, frozen, cropped or reinterpreted, and where.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "lockstep/diagnostic.h"

namespace lockstep::video {

enum class Side { kReference, kDistorted };

inline std::string_view name_of(Side side) { return side == Side::kReference ? "reference" : "distorted"; }

// Frames of one video, numbered from its start.
struct FrameSpan {
  uint64_t first = 0;
  uint64_t frames = 0;
  std::optional<double> start;  // Both are seconds since the video's first frame, if it has times.
  std::optional<double> end;

  // As in "20 frames (0 to 19, from 0:00.000)".
  std::string describe() const;

  bool operator==(const FrameSpan&) const = default;
};

struct Finding {
  Diagnostic diagnostic;
  Side side = Side::kDistorted;
  FrameSpan span;  // Until a run has ended, it is empty for a finding that holds for all scored frames.

  bool operator==(const Finding&) const = default;
};

// Adds the span, or lengthens the last one if it goes on from that.
void extend(std::vector<FrameSpan>& spans, const FrameSpan& more);

// As in "1 frame" or "2 frames".
std::string count_text(uint64_t frames);

// As in "1:02.500" or "1:01:02.500".
std::string time_text(double seconds);

}  // namespace lockstep::video
