// Moving patterns whose chroma has its stored size, as that of a file has.
#pragma once

#include <vector>

#include "app/parity/fixtures.h"
#include "core/grid.h"

namespace lockstep::test {

// A `noise` of 1 adds no noise.
inline std::vector<Picture> moving_pattern(const Format& format, int frames, int noise) {
  std::vector<Picture> pictures;
  for (int frame = 0; frame < frames; ++frame) {
    const Picture& picture =
        pictures.emplace_back(PicturePool(format, format.planes()).take().with_odd_chroma());
    for (int plane = 0; plane < format.planes(); ++plane) {
      const auto sample_at = [&](int column, int y) {
        const int x = column + 2 * frame;
        return (40 + (x * x / 7 + y * (3 + plane) + x * y / 11) % 170 + (x * 5 + y * y + frame) % noise)
               << (format.depth - 8);
      };
      store_samples({picture.width(plane), picture.height(plane), sample_at}, picture, plane);
    }
  }
  return pictures;
}

inline parity::Clip noisy_clip(const Format& format, int frames) {
  return {format.describe(), moving_pattern(format, frames, 1), moving_pattern(format, frames, 9)};
}

}  // namespace lockstep::test
