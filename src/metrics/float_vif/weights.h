// What float VIF derives from its options before it meets a pixel. Every path uses these same numbers.
#pragma once

#include <vector>

#include "metrics/float_vif/float_vif.h"

namespace lockstep::float_vif {

// The Gaussian filter of one scale. It is symmetric, and no longer than that of the scale before.
struct Gaussian {
  Gaussian(int scale, float kernel_scale);

  std::vector<float> taps;  // from -radius to radius
  int radius;
};

// What a flat pixel's numerator loses per unit of the distorted picture's variance.
float flat_slope(double noise_variance);

// A variance is below this float exactly if, with tiny ones counted as none, it is below the noise's.
float flat_threshold(double noise_variance);

}  // namespace lockstep::float_vif
