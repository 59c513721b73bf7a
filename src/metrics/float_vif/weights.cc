#include "metrics/float_vif/weights.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "metrics/gaussian.h"

namespace lockstep::float_vif {

Gaussian::Gaussian(int scale, float kernel_scale)
    : taps(gaussian_taps(2 * vif::radius_of(scale) + 1, kernel_scale)),
      radius(static_cast<int>(taps.size() / 2)) {}

float flat_slope(double noise_variance) {
  const auto noise = static_cast<float>(noise_variance);
  return static_cast<float>(noise * noise / (255.0 * 255.0));
}

float flat_threshold(double noise_variance) {
  if (noise_variance == 0) return 0;
  const auto nearest = static_cast<float>(noise_variance);
  const float above = std::nextafter(nearest, std::numeric_limits<float>::infinity());
  return std::max(nearest < noise_variance ? above : nearest, kTiny);
}

}  // namespace lockstep::float_vif
