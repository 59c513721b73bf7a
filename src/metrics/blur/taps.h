// A symmetric filter. The CPU and GPU code all sum it from the centre outward, add the two samples of a tap
// before weighing them, and fuse nothing, so all get the same bits.
#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "core/grid.h"

namespace lockstep::blur {

// Lists a filter's taps from the centre outward.
template <int kRadius>
constexpr std::array<float, kRadius + 1> taps_of(float (*tap)(int)) {
  std::array<float, kRadius + 1> taps{};
  for (int i = 0; i <= kRadius; ++i) taps[i] = tap(i);
  return taps;
}

// Defines one pass of the filter. `border(index, size)` says which sample stands at an index, or -1 for a
// zero.
template <class Border>
Grid<float> along(const Grid<float>& in, std::span<const float> taps, bool down, Border border) {
  const int width = in.width();
  const int radius = static_cast<int>(taps.size()) - 1;
  const std::vector<float> zeros(width);
  std::vector<float> padded_row(width + 2 * radius);
  Grid<float> out(width, in.height());
  for (int y = 0; y < in.height(); ++y) {
    for (int x = -radius; !down && x < width + radius; ++x) {
      const int column = x >= 0 && x < width ? x : border(x, width);
      padded_row[radius + x] = column < 0 ? 0 : in(column, y);
    }
    // Returns the samples that lie at an offset from those of this row.
    const auto samples_at = [&](int offset) -> const float* {
      if (!down) return &padded_row[radius + offset];
      const int row = border(y + offset, in.height());
      return row < 0 ? zeros.data() : &in(0, row);
    };
    float* const sums = &out(0, y);
    const float* const centre = samples_at(0);
    for (int x = 0; x < width; ++x) sums[x] = taps[0] * centre[x];
    for (int i = 1; i <= radius; ++i) {
      const float* const before = samples_at(-i);
      const float* const after = samples_at(i);
      for (int x = 0; x < width; ++x) sums[x] += taps[i] * (before[x] + after[x]);
    }
  }
  return out;
}

template <class Border>
Grid<float> down_then_across(const Grid<float>& in, std::span<const float> taps, Border border) {
  return along(along(in, taps, /*down=*/true, border), taps, /*down=*/false, border);
}

template <class Border>
Grid<float> across_then_down(const Grid<float>& in, std::span<const float> taps, Border border) {
  return along(along(in, taps, /*down=*/false, border), taps, /*down=*/true, border);
}

constexpr int zero_outside(int index, int size) { return index < size ? index : -1; }

}  // namespace lockstep::blur
