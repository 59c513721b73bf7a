// Which part of each wavelet band is scored, and which part must be computed. Shared with float_adm.
#pragma once

#include <array>

#include "lockstep/format.h"

namespace lockstep::adm {

inline constexpr int kScales = 4;
inline constexpr int kMinSide = 17;  // the last bands are then 2x2

struct Range {
  int begin = 0;
  int end = 0;

  int size() const { return end - begin; }
  bool contains(int index) const { return index >= begin && index < end; }
};

// One direction of one scale.
struct Axis {
  int input = 0;  // samples of the image that is filtered
  int size = 0;   // samples of each band
  Range core;     // what is scored
  Range details;  // the core and the neighbours that mask it; empty if the scale is skipped
  Range needed;   // that, and what later scales read of the approximation

  // The input samples behind `needed`. Those beyond an edge fold back into this range.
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
