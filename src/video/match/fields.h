// What the pictures say about interlacing.
#pragma once

#include <span>

#include "video/match/geometry.h"

namespace lockstep::video {

// The mean absolute change of each field's luma since the frame before.
struct FieldChange {
  double top = 0;
  double bottom = 0;

  static FieldChange between(const Picture& before, const Picture& now);
};

// Whether consecutive frames have the cadence of a 3:2 pulldown, which repeats each field once in five
// frames.
bool shows_pulldown(std::span<const FieldChange> changes);

// For pictures of one size, of which those on the `interlaced` side are tagged so: whether the others hold
// both of their fields, and are thus no deinterlaced copies.
bool has_both_fields(std::span<const PicturePair> pairs, Picture PicturePair::*interlaced);

}  // namespace lockstep::video
