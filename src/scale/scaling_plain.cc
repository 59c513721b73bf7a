// The definition of scaling: rows are filtered first, and then columns.
#include "core/grid.h"
#include "scale/scaling.h"

namespace lockstep::scale {

void scale_plain(const PlaneScaling& scaling, const Plane& from, const Plane& to) {
  const Rounding& rounding = scaling.rounding;
  const Taps& across = scaling.across;
  const Taps& down = scaling.down;
  const auto source = [&](int x, int y) -> int {
    return rounding.source_depth > 8 ? from.row<uint16_t>(y)[x] : from.row<uint8_t>(y)[x];
  };

  Grid<int> intermediate(across.results(), down.extent());
  for (int y = 0; y < down.extent(); ++y) {
    for (int x = 0; x < across.results(); ++x) {
      int sum = 0;
      for (int k = 0; k < across.length; ++k) sum += across.of(x)[k] * source(across.places[x] + k, y);
      intermediate(x, y) = intermediate_of(rounding, sum);
    }
  }

  for (int y = 0; y < down.results(); ++y) {
    for (int x = 0; x < across.results(); ++x) {
      int64_t sum = scaling.bias.at(y % kDitherSide * kDitherSide + x % kDitherSide);
      for (int k = 0; k < down.length; ++k)
        sum += int64_t{down.of(y)[k]} * intermediate(x, down.places[y] + k);
      const uint32_t sample = sample_of(rounding, static_cast<uint32_t>(sum));
      if (rounding.depth > 8) {
        to.row<uint16_t>(y)[x] = static_cast<uint16_t>(sample);
      } else {
        to.row<uint8_t>(y)[x] = static_cast<uint8_t>(sample);
      }
    }
  }
}

}  // namespace lockstep::scale
