// The definition of float SSIM. A filter's products are floats, which it adds in double.
#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "core/grid.h"
#include "metrics/ssim/float_ssim.h"

namespace lockstep::float_ssim {
namespace {

using Plane = Grid<float>;

// The filter's weights are in millionths, indexed by the distance from its centre.
constexpr int kLowPass[kLowPassRadius + 1][kLowPassRadius + 1] = {{363505, 160885, -47149, -10146, 16114},
                                                                  {160885, 71207, -20867, -4490, 7132},
                                                                  {-47149, -20867, 6115, 1316, -2090},
                                                                  {-10146, -4490, 1316, 283, -450},
                                                                  {16114, 7132, -2090, -450, 714}};

// A filter with an even side has no centre, and is shifted toward the origin.
Plane shrunk(const Plane& plane, int factor, const Plane& weights) {
  const int side = weights.width();
  return {shrunk_size(plane.width(), factor), shrunk_size(plane.height(), factor), [&](int x, int y) {
            double sum = 0;
            for (int j = 0; j < side; ++j) {
              const int row = reflect_edge(factor * y - side / 2 + j, plane.height());
              for (int i = 0; i < side; ++i)
                sum += weights(i, j) * plane(reflect_edge(factor * x - side / 2 + i, plane.width()), row);
            }
            return sum;
          }};
}

Plane first_level(const Picture& picture, int box) {
  const Plane weights(box, box, [&](int, int) { return box_weight(box, picture.format().depth); });
  return shrunk(samples_of<float>(picture, 0), box, weights);
}

Plane next_level(const Plane& plane) {
  constexpr int kSide = 2 * kLowPassRadius + 1;
  return shrunk(plane, 2, {kSide, kSide, [](int i, int j) {
                             return kLowPass[std::abs(j - kLowPassRadius)][std::abs(i - kLowPassRadius)] /
                                    1e6;
                           }});
}

// The result covers only the positions where the whole window fits.
Plane local_mean(const Plane& plane) {
  const auto filter = [](auto value_at) {
    double sum = 0;
    _Pragma("GCC unroll 11") for (int k = -kRadius; k <= kRadius; ++k) sum +=
        tap(std::abs(k)) * value_at(kRadius + k);
    return sum;
  };
  const Plane across(plane.width() - 2 * kRadius, plane.height(),
                     [&](int x, int y) { return filter([&](int k) { return plane(x + k, y); }); });
  return {across.width(), across.height() - 2 * kRadius,
          [&](int x, int y) { return filter([&](int k) { return across(x, y + k); }); }};
}

Plane local_product(const Plane& a, const Plane& b) {
  return local_mean({a.width(), a.height(), [&](int x, int y) { return a(x, y) * b(x, y); }});
}

Losses losses_between(const Plane& wanted, const Plane& got) {
  const Plane means_x = local_mean(wanted);
  const Plane means_y = local_mean(got);
  const Plane squares_x = local_product(wanted, wanted);
  const Plane squares_y = local_product(got, got);
  const Plane products = local_product(wanted, got);
  Losses losses{};
  for (int row = 0; row < products.height(); ++row) {
    for (int column = 0; column < products.width(); ++column) {
      const float mean_x = means_x(column, row);
      const float mean_y = means_y(column, row);
      const double variance_x = std::max(squares_x(column, row) - mean_x * mean_x, 0.0F);
      const double variance_y = std::max(squares_y(column, row) - mean_y * mean_y, 0.0F);
      const double root = std::sqrt(variance_x * variance_y);
      double covariance = products(column, row) - mean_x * mean_y;
      if (root == 0) covariance = std::max(covariance, 0.0);

      const double luminance = (2.0 * mean_x * mean_y + kLuminanceBias) /
                               (double{mean_x} * mean_x + double{mean_y} * mean_y + kLuminanceBias);
      const double contrast = (2 * root + kContrastBias) / (variance_x + variance_y + kContrastBias);
      const double structure = (covariance + kStructureBias) / (root + kStructureBias);
      losses[kProduct] += 1 - luminance * contrast * structure;
      losses[kLuminance] += 1 - luminance;
      losses[kContrast] += 1 - contrast;
      losses[kStructure] += 1 - structure;
    }
  }
  return losses;
}

}  // namespace

Measure::Sums Measure::plain(const Shared& shared, const Variant& variant, const Picture& reference,
                             const Picture& distorted) {
  Plane wanted = first_level(reference, shared.box);
  Plane got = first_level(distorted, shared.box);
  Sums sums{losses_between(wanted, got)};
  for (int level = 1; level < variant.levels; ++level) {
    wanted = next_level(wanted);
    got = next_level(got);
    sums.at(level) = losses_between(wanted, got);
  }
  return sums;
}

}  // namespace lockstep::float_ssim
