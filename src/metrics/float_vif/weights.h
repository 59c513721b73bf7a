// What float VIF derives from its options before it meets a pixel. Every path uses these same numbers.
#pragma once

#include <vector>

#include "metrics/float_vif/float_vif.h"

namespace lockstep::float_vif {

// The Gaussian filter of one scale. It is symmetric, and no longer than that of the scale before.
struct Gaussian {
  Gaussian(int scale, float kernel_scale);

  int radius;
  std::vector<float> taps;  // from -radius to radius
};

// One axis of prescaling: output i mixes `taps` inputs.
struct ResamplingAxis {
  ResamplingAxis(Resampler resampler, int inputs, int outputs);

  int at(int tap, int output) const { return tap * outputs + output; }

  int outputs;
  int taps;
  std::vector<int> sources;  // both by at()
  std::vector<float> weights;
};

// Whether a resampled value is divided by the sum of its weights.
constexpr bool is_normalised(Resampler resampler) { return resampler == Resampler::kLanczos4; }

// What a sample is multiplied by to reach the range of 8 bits.
constexpr float sample_unit(int depth) { return 1.0F / static_cast<float>(1 << (depth - 8)); }

// What a flat pixel's numerator loses per unit of the distorted picture's variance.
float flat_slope(double noise_variance);

// A variance is below this float exactly if, with tiny ones counted as none, it is below the noise's.
float flat_threshold(double noise_variance);

}  // namespace lockstep::float_vif
