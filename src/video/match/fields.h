// Detects telecine and deinterlacing from the pictures.
#pragma once

#include <span>

#include "video/match/geometry.h"

namespace lockstep::video {

// Holds the mean absolute change of each field's luma since the previous frame.
struct FieldChange {
  double top = 0;
  double bottom = 0;

  static FieldChange between(const Picture& before, const Picture& now);
};

// True if consecutive frames have the cadence of a 3:2 pulldown, which repeats each field once in five
// frames.
bool shows_pulldown(std::span<const FieldChange> changes);

// True if the video that is not tagged as interlaced still holds both fields, and so has not been
// deinterlaced. `interlaced` selects the side that has the tag. The pictures of a pair must have the same
// size.
bool has_both_fields(std::span<const PicturePair> pairs, Picture PicturePair::*interlaced);

}  // namespace lockstep::video
