// What float VIF derives from its options before it meets a pixel. Every path uses these same numbers.
#pragma once

#include <vector>

#include "metrics/float_vif/float_vif.h"

namespace lockstep::float_vif {

// The Gaussian filter of one scale. It is symmetric, and no longer than that of the scale before.
struct Gaussian {
  Gaussian(int scale, float kernel_scale);

  // The taps run from -radius to radius.
  std::vector<float> taps;
  int radius;
};

// Returns what a flat pixel's numerator loses per unit of the distorted picture's variance.
float flat_slope(double noise_variance);

// Returns a float threshold for the flat test: a variance is below it exactly if that variance, with tiny
// values counted as 0, is below `noise_variance`.
float flat_threshold(double noise_variance);

}  // namespace lockstep::float_vif
