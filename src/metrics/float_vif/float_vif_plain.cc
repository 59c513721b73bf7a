// The definition of float VIF. Every step is rounded on its own, in the order written.
#include <algorithm>
#include <bit>
#include <cstdint>

#include "core/borders.h"
#include "core/grid.h"
#include "metrics/float_vif/float_vif.h"
#include "metrics/float_vif/weights.h"

namespace lockstep::float_vif {
namespace {

using Values = Grid<float>;

Values prescaled(const Values& values, const Measure::Shared& shared) {
  const ResamplingAxis across(shared.resampler, values.width(), shared.width);
  const ResamplingAxis down(shared.resampler, values.height(), shared.height);
  return {shared.width, shared.height, [&](int x, int y) { return resampled(values, across, down, x, y); }};
}

Values first_level(const Picture& picture, const Measure::Shared& shared) {
  const Values samples = samples_of<float>(picture, 0);
  const float unit = sample_unit(picture.format().depth);
  const Values centred(samples.width(), samples.height(),
                       [&](int x, int y) { return samples(x, y) * unit - kMidGrey; });
  return shared.prescales(picture.format()) ? prescaled(centred, shared) : centred;
}

Values blur(const Values& values, const Gaussian& filter) {
  const auto weighted_sum = [&](int centre, int size, auto value_at) {
    float sum = 0;
    int index = centre - filter.radius;
    for (const float tap : filter.taps) sum += tap * value_at(mirror(index++, size));
    return sum;
  };
  const int width = values.width();
  const int height = values.height();
  const Values columns(width, height, [&](int x, int y) {
    return weighted_sum(y, height, [&](int row) { return values(x, row); });
  });
  return {width, height, [&](int x, int y) {
            return weighted_sum(x, width, [&](int column) { return columns(column, y); });
          }};
}

Values halved(const Values& level, const Gaussian& filter) {
  const Values blurred = blur(level, filter);
  return {level.width() / 2, level.height() / 2, [&](int x, int y) { return blurred(2 * x, 2 * y); }};
}

// This logarithm works on a float's bits, so it gives finite results even for the infinity and the NaN that a
// noise variance of 0 causes.
float polynomial_log(float value) {
  const auto bits = std::bit_cast<uint32_t>(value);
  const float fraction = std::bit_cast<float>((bits & 0x7FFFFFU) | 0x3F800000U) - 1;
  float sum = 0;
  for (int term = 0; term < kLogTerms; ++term) sum = sum * fraction + log_coefficient(term);
  return static_cast<float>(static_cast<int>(bits >> 23 & 255U) - 127) + sum * fraction;
}

Fraction measure_pixel(float reference_variance, float distorted_variance, float covariance,
                       double noise_variance, float gain_limit) {
  const float reference = reference_variance < kTiny ? 0 : reference_variance;
  const float distorted = std::max(distorted_variance, 0.0F);
  if (reference < noise_variance) return {1 - distorted * flat_slope(noise_variance), 1};

  const bool related = reference > 0 && distorted >= kTiny && covariance >= 0;
  const float gain = related ? covariance / (reference + kTiny) : 0;
  const float unexplained = std::max(distorted - gain * covariance, kTiny);
  const float limited = std::min(gain, gain_limit);
  const float signal = limited * limited * reference;
  return {polynomial_log(static_cast<float>(1 + signal / (unexplained + noise_variance))),
          polynomial_log(static_cast<float>(1 + reference / noise_variance))};
}

Fraction measure_scale(const Values& reference, const Values& distorted, const Gaussian& filter,
                       double noise_variance, float gain_limit) {
  const int width = reference.width();
  const int height = reference.height();
  const auto covariance = [&](const Values& first, const Values& first_means, const Values& second,
                              const Values& second_means) {
    const Values raw =
        blur({width, height, [&](int x, int y) { return first(x, y) * second(x, y); }}, filter);
    return Values(width, height,
                  [&](int x, int y) { return raw(x, y) - first_means(x, y) * second_means(x, y); });
  };
  const Values reference_means = blur(reference, filter);
  const Values distorted_means = blur(distorted, filter);
  const Values reference_variance = covariance(reference, reference_means, reference, reference_means);
  const Values distorted_variance = covariance(distorted, distorted_means, distorted, distorted_means);
  const Values cross = covariance(reference, reference_means, distorted, distorted_means);

  Fraction total{};
  for (int y = 0; y < height; ++y) {
    Fraction row{};
    for (int x = 0; x < width; ++x) {
      row += measure_pixel(reference_variance(x, y), distorted_variance(x, y), cross(x, y), noise_variance,
                           gain_limit);
    }
    total += row;
  }
  return total;
}

}  // namespace

Measure::Sums Measure::plain(const Shared& shared, const Variant& variant, const Picture& reference,
                             const Picture& distorted) {
  Values reference_level = first_level(reference, shared);
  Values distorted_level = first_level(distorted, shared);
  Sums sums{};
  for (int scale = 0; scale < kScales; ++scale) {
    const Gaussian filter(scale, shared.kernel_scale);
    if (scale > 0) {
      reference_level = halved(reference_level, filter);
      distorted_level = halved(distorted_level, filter);
    }
    if (scale >= shared.first_scale) {
      sums[scale] =
          measure_scale(reference_level, distorted_level, filter, shared.noise_variance, variant.gain_limit);
    }
  }
  return sums;
}

}  // namespace lockstep::float_vif
