// Which part of each wavelet band is scored, and which part must be computed. Shared with float_adm.
#pragma once

#include <array>

#include "lockstep/format.h"

namespace lockstep::adm {

inline constexpr int kScales = 4;
// At this size the bands of the last scale are 2x2.
inline constexpr int kMinSide = 17;

struct Range {
  int begin = 0;
  int end = 0;

  int size() const { return end - begin; }
  bool contains(int index) const { return index >= begin && index < end; }
};

// The extents of one scale, either across or down.
struct Axis {
  // The image that is filtered has this many samples.
  int input = 0;
  // Each band has this many samples.
  int size = 0;
  // Only the core is scored.
  Range core;
  // Details are computed for the core and the neighbours that mask it. The range is empty if the scale is
  // skipped.
  Range details;
  // This covers `details` and the part of the approximation that later scales read.
  Range needed;

  // Returns the input samples that `needed` is filtered from. Taps beyond an edge fold back into this range.
  Range inputs() const;
};

struct Scale {
  Axis x;
  Axis y;

  int core_area() const { return x.core.size() * y.core.size(); }
};

using Geometry = std::array<Scale, kScales>;

// Scales before `first_scale` give only their approximation.
Geometry geometry_of(const Format& format, int first_scale);

}  // namespace lockstep::adm
