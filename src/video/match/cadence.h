// A cadence is the pairing of frames, by order or by timestamps, that holds unless the pictures contradict
// it.
#pragma once

#include <cstdint>
#include <vector>

#include "video/match/index.h"

namespace lockstep::video {

struct Cadence {
  // This holds the reference frame of each distorted frame, which may lie beyond the reference's end.
  std::vector<int64_t> frames;

  // At a steady rate, the reference advances by at most this many frames for each distorted frame.
  int stride = 1;

  // If true, the frame rates differ. Each rate converter has its own rule for which frames it keeps, so
  // `frames` is then only close to the truth.
  bool approximate = false;

  // If true, rounded timestamps have made some steps one frame longer than the stride, and no frame is
  // missing there.
  bool uneven = false;

  int64_t step_to(int64_t frame) const { return frame > 0 ? frames[frame] - frames[frame - 1] : 0; }
};

Cadence cadence_by_order(const Index& distorted);

// Times count from each video's first frame.
Cadence cadence_by_time(const Index& reference, const Index& distorted);

// Pairs videos that have no timestamps as if both lasted equally long.
Cadence cadence_by_lengths(const Index& reference, const Index& distorted);

// Pairs by time alone, giving each distorted frame the nearest reference frame, or -1 beyond the reference's
// end. The pictures decide only where a time falls well between two reference frames.
std::vector<int64_t> nearest_in_time(const Index& reference, const Index& distorted);

}  // namespace lockstep::video
