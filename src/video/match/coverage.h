// Turns an alignment into pairs, and into the frames of each video that have none.
#pragma once

#include <cstdint>
#include <vector>

#include "video/match/alignment.h"
#include "video/match/finding.h"
#include "video/match/frame_map.h"

namespace lockstep::video {

// An excerpt is the indexed part of a video, which starts at frame `first`.
struct Excerpt {
  const Index& index;
  uint64_t first = 0;
  bool reaches_end = true;
};

struct Coverage {
  FrameMap pairs;
  // These distorted frames have no pair.
  std::vector<FrameSpan> left_out;
  // These reference frames have no pair.
  std::vector<FrameSpan> missing;

  // This is true if no more pairs are wanted, or a video has no more frames. Otherwise the pairs near the
  // excerpts' ends are left for the next excerpts, since later frames may change them.
  bool final = false;
};

// With `anchored`, the excerpts begin with a pair that is already known, and the result leaves it out.
Coverage cover(const Excerpt& reference, const Excerpt& distorted, const Alignment& alignment, bool anchored,
               uint64_t most_pairs);

// True if TimeCheck raises no doubt about the alignment's pairs.
bool passes_check(const Index& reference, const Index& distorted, const Alignment& alignment);

// True if most pairs are so close that the crop and scaling cannot be far wrong.
bool fits_closely(const Index& reference, const Index& distorted, const Alignment& alignment);

// Returns the last distorted frame at which TimeCheck proves the alignment's pairs right, if there is one.
std::optional<int64_t> last_proof(const Index& reference, const Index& distorted, const Alignment& alignment);

// Returns how many of a reference's frames may be missing: half a second or 1%, whichever is more, but at
// most a quarter. `period` is the duration of a frame in seconds, or 0 if that is unknown.
uint64_t allowed_missing(uint64_t frames, double period);

}  // namespace lockstep::video
