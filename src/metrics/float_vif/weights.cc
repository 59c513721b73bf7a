#include "metrics/float_vif/weights.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <numeric>

#include "core/borders.h"

namespace lockstep::float_vif {
namespace {

using std::numbers::pi;

float bicubic_weight(float offset) {
  const float distance = std::abs(offset);
  if (distance < 1) return (1.25F * distance - 2.25F) * distance * distance + 1;
  if (distance < 2) return (((distance - 5) * distance + 8) * distance - 4) * -0.75F;
  return 0;
}

float lanczos4_weight(double offset) {
  if (offset == 0) return 1;
  if (std::abs(offset) >= 4) return 0;
  return static_cast<float>(4 * std::sin(pi * offset) * std::sin(pi * offset / 4) /
                            (pi * pi * offset * offset));
}

int tap_count(Resampler resampler) {
  switch (resampler) {
    case Resampler::kBilinear: return 2;
    case Resampler::kBicubic: return 4;
    case Resampler::kLanczos4: return 9;
    default: return 1;
  }
}

}  // namespace

Gaussian::Gaussian(int scale, float kernel_scale) {
  const float wanted = static_cast<float>(2 * vif::radius_of(scale) + 1) * kernel_scale;
  radius = std::max(static_cast<int>(std::ceil(wanted)) / 2, 1);
  const double deviation = static_cast<float>(2 * radius + 1) / 5;
  const auto peak = static_cast<float>(1 / (deviation * std::sqrt(2 * pi)));
  for (int offset = -radius; offset <= radius; ++offset) {
    taps.push_back(static_cast<float>(std::exp(-0.5 * offset / deviation * offset / deviation)) / peak);
  }
  const float total = std::accumulate(taps.begin(), taps.end(), 0.0F);
  for (float& tap : taps) tap /= total;
}

ResamplingAxis::ResamplingAxis(Resampler resampler, int inputs, int outputs)
    : outputs(outputs), taps(tap_count(resampler)), sources(at(taps, 0)), weights(at(taps, 0)) {
  const float ratio = static_cast<float>(inputs) / static_cast<float>(outputs);
  for (int output = 0; output < outputs; ++output) {
    const auto set = [&](int tap, int source, float weight) {
      sources[at(tap, output)] = mirror(source, inputs);
      weights[at(tap, output)] = weight;
    };
    const auto position = static_cast<float>((output + 0.5) * ratio - 0.5);
    const auto before = static_cast<int>(std::floor(position));
    if (resampler == Resampler::kNearest) {
      set(0, static_cast<int>(static_cast<float>(output) * ratio), 1);
    } else if (resampler == Resampler::kBilinear) {
      // As in libvmaf this counts from the mirrored index, so enlarging extrapolates the first rows and
      // columns.
      const float fraction = position - static_cast<float>(mirror(before, inputs));
      set(0, before, 1 - fraction);
      set(1, static_cast<int>(std::ceil(position)), fraction);
    } else {
      for (int tap = 0; tap < taps; ++tap) {
        const int step = tap - (taps - 1) / 2;
        const float offset = static_cast<float>(step) - (position - static_cast<float>(before));
        set(tap, before + step,
            resampler == Resampler::kBicubic ? bicubic_weight(offset) : lanczos4_weight(offset));
      }
    }
  }
}

float flat_slope(double noise_variance) {
  const auto noise = static_cast<float>(noise_variance);
  return static_cast<float>(noise * noise / 65025.0);
}

float flat_threshold(double noise_variance) {
  if (noise_variance == 0) return 0;
  const auto nearest = static_cast<float>(noise_variance);
  const float above = std::nextafter(nearest, std::numeric_limits<float>::infinity());
  return std::max(nearest < noise_variance ? above : nearest, kTiny);
}

}  // namespace lockstep::float_vif
