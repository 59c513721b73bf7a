// The definition of the squared error.
#include "core/grid.h"
#include "metrics/psnr/psnr.h"

namespace lockstep {

SquaredErrorMeasure::Sums SquaredErrorMeasure::plain(const Shared& shared, const Variant& /*variant*/,
                                                     const Picture& reference, const Picture& distorted) {
  const Grid<int> wanted = samples_of<int>(reference, shared.plane);
  const Grid<int> got = samples_of<int>(distorted, shared.plane);
  Sums sums{};
  for (int y = 0; y < wanted.height(); ++y) {
    for (int x = 0; x < wanted.width(); ++x) {
      const int64_t error = wanted(x, y) - got(x, y);
      sums.squared_error += error * error;
    }
  }
  return sums;
}

}  // namespace lockstep
