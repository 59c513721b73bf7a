// How the CPU path cuts up a level of the pyramid. Each level is a ring of rows. A band of rows is swept in
// tiles that stay in the first-level cache: down the columns, along the rows, and then pixel by pixel.
#pragma once

#include <hwy/aligned_allocator.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include "core/borders.h"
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

// The latest rows of one level of one picture, as 16-bit samples with mirrored margins.
class RowRing {
 public:
  RowRing(int width, int height)
      : width_(width),
        height_(height),
        // An odd number of cache lines, so that the rows of a tile fall into different sets.
        pitch_(static_cast<ptrdiff_t>((width / kTileWidth + 3) | 1) * kTileWidth),
        samples_((kRows + 1) * pitch_) {}

  int16_t* row(int y) { return samples_.data() + y % kRows * pitch_ + kLeft; }

  void mirror_margins(int y) {
    int16_t* samples = row(y);
    for (int i = 1; i <= kMargin; ++i) {
      samples[-i] = samples[mirror(-i, width_)];
      samples[width_ - 1 + i] = samples[mirror(width_ - 1 + i, width_)];
    }
  }

  BandRows rows_from(int first) {
    BandRows rows;
    for (int i = 0; i < std::ssize(rows); ++i) rows[i] = row(mirror(first + i, height_));
    return rows;
  }

 private:
  static constexpr int kRows = kBandHeight + 2 * kMargin;
  static constexpr int kLeft = kTileWidth - kMargin;  // aligns the loads of the vertical pass

  int width_;
  int height_;
  ptrdiff_t pitch_;
  hwy::AlignedVector<int16_t> samples_;
};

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
