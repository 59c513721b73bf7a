// Pairs the frames of two videos by what they show. A cadence (cadence.h) gives the default pairing, and a
// "shift" is an offset from it, in reference frames. The best chain of shifts (chain.h) is found first, and
// then each shift is kept only if the evidence for it (evidence.h) is strong enough.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "video/match/index.h"

namespace lockstep::video {

struct AlignmentSettings {
  // These say which cadences may be tried: pairing frames by their order, or by their timestamps.
  bool by_order = true;
  bool by_time = true;
  // If true, a shift is followed on weaker evidence, as --align asks.
  bool expects_shifts = false;

  // This is false if either video goes on beyond its index, in which case the lengths prove nothing.
  bool whole_videos = true;

  // This may point to the `frames` of another rendition of the same length. A shift that was proved there
  // needs little evidence here.
  const std::vector<int64_t>* hint = nullptr;
};

struct Alignment {
  // This holds the reference frame of each distorted frame, or -1 where a distorted frame is left out.
  std::vector<int64_t> frames;

  // If false, the videos match at no shift, and `frames` follows the default cadence.
  bool related = true;
  // If true, the frames are paired by order although their timestamps disagree.
  bool retimed = false;
  // These are the chosen cadence's `stride` and `approximate`.
  int stride = 1;
  bool converted_rate = false;

  // A weak shift fits better than the pairing that was chosen, but not by enough to be followed.
  struct WeakShift {
    int64_t frame = 0;
    // The shift is positive if the distorted video is ahead.
    int64_t shift = 0;
  };
  std::optional<WeakShift> weak_shift;
};

// Neither video may be empty.
Alignment align(const Index& reference, const Index& distorted, const AlignmentSettings& settings);

// Says for each reference frame whether the distorted video lacks it. An unpaired frame does not count if it
// duplicates a paired neighbour, or if a lower frame rate explains why it was skipped.
std::vector<bool> missing_frames(const Index& reference, const Alignment& alignment);

}  // namespace lockstep::video
