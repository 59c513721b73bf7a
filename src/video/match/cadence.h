// The pairing that holds unless the pictures contradict it: by order, or by the frames' times.
#pragma once

#include <cstdint>
#include <vector>

#include "video/match/index.h"

namespace lockstep::video {

struct Cadence {
  // The reference frame of each distorted frame. It may lie beyond the reference's end.
  std::vector<int64_t> frames;

  // The most reference frames that lie between two distorted frames at a steady rate.
  int stride = 1;

  // The rates differ, and each converter has a rule of its own for the frames that it keeps. So the frames
  // above are only near the right ones.
  bool approximate = false;

  int64_t step_to(int64_t frame) const { return frame > 0 ? frames[frame] - frames[frame - 1] : 0; }
};

Cadence cadence_by_order(const Index& distorted);

// Times count from each video's first frame.
Cadence cadence_by_time(const Index& reference, const Index& distorted);

// For videos without times, as if both lasted equally long.
Cadence cadence_by_lengths(const Index& reference, const Index& distorted);

// For a pairing that the pictures have no say in: the reference frame that is nearest in time, or -1 beyond
// the reference's end. Only between two frames that are equally near does the closer picture decide.
std::vector<int64_t> nearest_in_time(const Index& reference, const Index& distorted);

}  // namespace lockstep::video
