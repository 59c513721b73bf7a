#include "metrics/prescale.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numbers>

#include "core/borders.h"
#include "core/fail.h"

namespace lockstep {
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

Resampler resampler_named(std::string_view name) {
  return Resampler(std::ranges::find(kResamplerNames, name) - kResamplerNames.begin());
}

int prescaled_size(int size, double factor) { return static_cast<int>(std::floor(size * factor + 0.5)); }

void check_prescaled_size(std::string_view name, std::string_view planes, int width, int height, int side) {
  if (std::min(width, height) < side) {
    fail("needs {0} of at least {1}x{1} after {2}, not {3}x{4}", planes, side, name, width, height);
  }
  if (int64_t{width} * height > Format::kMaxSamples) {
    fail("{} gives {} of {}x{}, but the limit is {} pixels", name, planes, width, height,
         Format::kMaxSamples);
  }
}

ResamplingAxis::ResamplingAxis(Resampler resampler, int inputs, int outputs)
    : inputs(inputs),
      outputs(outputs),
      taps(tap_count(resampler)),
      normalised(resampler == Resampler::kLanczos4),
      sources(at(taps, 0)),
      weights(at(taps, 0)) {
  const float ratio = static_cast<float>(inputs) / static_cast<float>(outputs);
  for (int output = 0; output < outputs; ++output) {
    const auto set = [&](int tap, int source, float weight) {
      sources[at(tap, output)] = mirror(source, inputs);
      weights[at(tap, output)] = weight;
    };
    const auto position = static_cast<float>((output + 0.5) * ratio - 0.5);
    const auto before = static_cast<int>(std::floor(position));
    if (resampler == Resampler::kCrop) {
      set(0, output, 1.0F);
    } else if (resampler == Resampler::kNearest) {
      set(0, static_cast<int>(static_cast<float>(output) * ratio), 1.0F);
    } else if (resampler == Resampler::kBilinear) {
      // As in libvmaf, the fraction counts from the mirrored index, so enlarging extrapolates the first rows
      // and columns.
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

gpu::Region ResamplingAxis::upload(gpu::Resources& resources) const {
  struct Entry {
    int source;
    float weight;
  };
  std::vector<Entry> entries(sources.size());
  for (size_t i = 0; i < entries.size(); ++i) entries[i] = {sources[i], weights[i]};
  return resources.constants(std::as_bytes(std::span(entries)));
}

}  // namespace lockstep
