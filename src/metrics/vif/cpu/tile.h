// How the CPU path cuts up a level of the pyramid. Each level is a ring of rows. A band of rows is swept in
// tiles that stay in the first-level cache: down the columns, along the rows, and then pixel by pixel.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "metrics/vif/constants.h"

namespace lockstep::vif {

inline constexpr int kTileWidth = 32;
inline constexpr int kBandHeight = 16;

// The vertical pass runs this many columns ahead of the horizontal one.
inline constexpr int kMargin = kWidestRadius;

// The radius in whole pairs of samples.
template <int kScale>
inline constexpr int kReach = std::max(radius_of(kScale), 2);

// The rows that a band's filters read, from kReach above it.
using BandRows = std::array<const int16_t*, kBandHeight + 2 * kMargin>;

// What the vertical pass leaves of one picture: 16-bit words with the top bit flipped. Each row holds the
// previous tile's columns and then this one's.
struct Columns {
  // The reference has no products with itself beyond its squares.
  enum Plane { kMeans, kSquaresLow, kSquaresHigh, kCrossLow, kCrossHigh, kPlanes };
  static constexpr int kPitch = 2 * kTileWidth;
  static constexpr int kOrigin = kTileWidth - kMargin;  // where the tile's first pixel is

  alignas(64) int16_t moments[kBandHeight][kPlanes][kPitch];
  alignas(64) int16_t next_level[kBandHeight / 2][kPitch];  // even rows, with the next scale's taps
};

}  // namespace lockstep::vif
