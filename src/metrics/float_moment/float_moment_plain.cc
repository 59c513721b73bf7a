// The definition of the moments' sums.
#include "core/grid.h"
#include "metrics/float_moment/float_moment.h"

namespace lockstep::float_moment {

Measure::Sums Measure::plain(const Shared& /*shared*/, const Variant& /*variant*/, const Picture& reference,
                             const Picture& distorted) {
  Sums sums{};
  for (size_t side = 0; side < sums.samples.size(); ++side) {
    const Grid<uint64_t> luma = samples_of<uint64_t>(side == 0 ? reference : distorted, 0);
    for (int y = 0; y < luma.height(); ++y) {
      for (int x = 0; x < luma.width(); ++x) {
        sums.samples.at(side) += luma(x, y);
        sums.squares.at(side) += luma(x, y) * luma(x, y);
      }
    }
  }
  return sums;
}

}  // namespace lockstep::float_moment
