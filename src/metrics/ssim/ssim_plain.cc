// The definition of integer SSIM. The local sums are whole numbers below 2^48, which a double holds exactly.
#include <algorithm>
#include <cstdlib>

#include "core/grid.h"
#include "metrics/ssim/ssim.h"

namespace lockstep::ssim {
namespace {

using Plane = Grid<double>;

Plane local_sum(const Plane& plane) {
  const auto filter = [](int centre, int size, auto value_at) {
    double sum = 0;
    for (int i = std::max(centre - kRadius, 0); i <= std::min(centre + kRadius, size - 1); ++i)
      sum += tap(std::abs(i - centre)) * value_at(i);
    return sum;
  };
  const int width = plane.width();
  const int height = plane.height();
  const Plane across(width, height,
                     [&](int x, int y) { return filter(x, width, [&](int i) { return plane(i, y); }); });
  return {width, height,
          [&](int x, int y) { return filter(y, height, [&](int i) { return across(x, i); }); }};
}

}  // namespace

Measure::Sums Measure::plain(const Shared& /*shared*/, const Variant& /*variant*/, const Picture& reference,
                             const Picture& distorted) {
  const auto [width, height, depth, chroma] = reference.format();
  const Plane wanted = samples_of<double>(reference, 0);
  const Plane got = samples_of<double>(distorted, 0);
  const auto local_product = [](const Plane& a, const Plane& b) {
    return local_sum({a.width(), a.height(), [&](int x, int y) { return a(x, y) * b(x, y); }});
  };
  const Plane sums_x = local_sum(wanted);
  const Plane sums_y = local_sum(got);
  const Plane squares_x = local_product(wanted, wanted);
  const Plane squares_y = local_product(got, got);
  const Plane products = local_product(wanted, got);

  Sums sums{};
  for (int row = 0; row < height; ++row) {
    for (int column = 0; column < width; ++column) {
      const double weight = weight_at(column, width) * weight_at(row, height);
      const double x = sums_x(column, row);
      const double y = sums_y(column, row);
      const double covariance = weight * products(column, row) - x * y;
      const double variances =
          (weight * squares_x(column, row) - x * x) + (weight * squares_y(column, row) - y * y);
      const double luminance_bias = bias(kLuminancePercent, depth) * weight * weight;
      const double contrast_bias = bias(kContrastPercent, depth) * weight * weight;
      sums.loss += weight * (1 - (2 * x * y + luminance_bias) * (2 * covariance + contrast_bias) /
                                     ((x * x + y * y + luminance_bias) * (variances + contrast_bias)));
    }
  }
  return sums;
}

}  // namespace lockstep::ssim
