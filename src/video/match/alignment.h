// Pairs the frames of two videos by what they show.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "video/match/index.h"

namespace lockstep::video {

struct AlignmentSettings {
  bool by_order = true;  // The rules that may hold where the pictures do not contradict them.
  bool by_time = true;
  bool expects_shifts = false;  // Weaker evidence is followed.

  // False if either goes on beyond its index, so that the ends say nothing.
  bool whole_videos = true;

  // How a better encode of the same length was aligned. A shift that it has needs little evidence.
  const std::vector<int64_t>* hint = nullptr;
};

struct Alignment {
  // The reference frame of each distorted frame, or -1 if it is left out.
  std::vector<int64_t> frames;

  bool related = true;   // If not, no shift fits, and the frames are paired as if there were none.
  bool retimed = false;  // The frames follow their order, though their times say otherwise.
  int stride = 1;        // As the cadence has it.
  bool converted_rate = false;

  // A shift that fits better than the one taken, but not overwhelmingly.
  struct WeakShift {
    int64_t frame = 0;
    int64_t shift = 0;  // Positive if the distorted video is ahead.
  };
  std::optional<WeakShift> weak_shift;
};

// Neither video may be empty.
Alignment align(const Index& reference, const Index& distorted, const AlignmentSettings& settings);

// By reference frame: whether it is paired with nothing, though it differs from the paired frames on both
// sides and no steady lower rate skips it.
std::vector<bool> missing_frames(const Index& reference, const Alignment& alignment);

}  // namespace lockstep::video
