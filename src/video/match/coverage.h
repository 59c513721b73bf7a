// Turns an alignment into pairs, and into the frames of each video that have none.
#pragma once

#include <cstdint>
#include <vector>

#include "video/match/alignment.h"
#include "video/match/finding.h"
#include "video/match/frame_map.h"

namespace lockstep::video {

// The frames of a video that were aligned.
struct Excerpt {
  const Index& index;
  uint64_t first = 0;
  bool reaches_end = true;
};

struct Coverage {
  FrameMap pairs;
  std::vector<FrameSpan> left_out;  // Of the distorted video.
  std::vector<FrameSpan> missing;   // Of the reference.

  // No more pairs are wanted, or a video has no more frames. If not, pairs near the excerpts' ends were left
  // for the next excerpts, since what follows may change them.
  bool final = false;
};

// With `anchored`, the first frames of the excerpts are a pair that is known already, and is not repeated.
Coverage cover(const Excerpt& reference, const Excerpt& distorted, const Alignment& alignment, bool anchored,
               uint64_t most_pairs);

// Whether a check of those pairs in one pass would pass.
bool passes_check(const Index& reference, const Index& distorted, const Alignment& alignment);

// Whether nearly all pairs are so close that the shape cannot be far wrong.
bool fits_closely(const Index& reference, const Index& distorted, const Alignment& alignment);

// The last distorted frame at which such a check proves the pairs right.
std::optional<int64_t> last_proof(const Index& reference, const Index& distorted, const Alignment& alignment);

// How many frames of a reference may be missing. A period of 0 is unknown.
uint64_t allowed_missing(uint64_t frames, double period);

}  // namespace lockstep::video
