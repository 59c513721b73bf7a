// The host's side of the exact separable filter.
#pragma once

#include <cstddef>

#include "core/arithmetic.h"
#include "gpu/device.h"

namespace lockstep::gpu::filter {

#include "gpu/filter/filter.params"

constexpr int level_pitch(int width) { return round_up(width, 2) * static_cast<int>(sizeof(uint32_t)); }

struct Tiling {
  Groups groups;
  int walk;
};

// Tiles a picture for the portable form, whose groups each take `rows` rows.
inline Tiling in_columns(int width, int height, int radius, int rows) {
  return {{divide_up(width, STRIP_WIDTH(radius)), divide_up(height, rows)}, rows};
}

// Tiles a picture for matrix units. The groups of a band share it evenly, and each takes at most about
// `columns` columns.
inline Tiling on_matrices(int width, int height, int columns) {
  const int walk = round_up(divide_up(width, divide_up(width, columns)), kBlockSide);
  return {{divide_up(width, walk), divide_up(height, kBandHeight)}, walk};
}

}  // namespace lockstep::gpu::filter
