// A symmetric filter. Every unit sums it from the centre outward, adds the two samples of a tap before
// weighing them, and fuses nothing, so all get the same bits.
#pragma once

#include <array>
#include <cstddef>
#include <span>

#include "core/grid.h"

namespace lockstep::blur {

// From the centre outward.
template <int kRadius>
constexpr std::array<float, kRadius + 1> taps_of(float (*tap)(int)) {
  std::array<float, kRadius + 1> taps{};
  for (int i = 0; i <= kRadius; ++i) taps[i] = tap(i);
  return taps;
}

// The plain statement of one pass. `border(index, size)` says which sample stands at an index, or -1 for a
// zero.
template <class Border>
Grid<float> along(const Grid<float>& in, std::span<const float> taps, bool down, Border border) {
  return {in.width(), in.height(), [&](int x, int y) {
            const auto at = [&](int offset) {
              const int index = down ? border(y + offset, in.height()) : border(x + offset, in.width());
              return index < 0 ? 0 : (down ? in(x, index) : in(index, y));
            };
            float sum = taps[0] * at(0);
            for (int i = 1; i < std::ssize(taps); ++i) sum += taps[i] * (at(-i) + at(i));
            return sum;
          }};
}

template <class Border>
Grid<float> down_then_across(const Grid<float>& in, std::span<const float> taps, Border border) {
  return along(along(in, taps, true, border), taps, false, border);
}

template <class Border>
Grid<float> across_then_down(const Grid<float>& in, std::span<const float> taps, Border border) {
  return along(along(in, taps, false, border), taps, true, border);
}

constexpr int zero_outside(int index, int size) { return index < size ? index : -1; }

}  // namespace lockstep::blur
