// The definition of integer VIF. Every other path must give these sums.
#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>

#include "core/arithmetic.h"
#include "core/borders.h"
#include "core/grid.h"
#include "metrics/vif/vif.h"

namespace lockstep::vif {
namespace {

using Values = Grid<uint32_t>;

// Samples of any depth become 16 bits wide. Bits above the depth, which valid video lacks, are dropped.
Values widened(const Picture& picture, int plane) {
  const auto samples = samples_of<uint32_t>(picture, plane);
  const int shift = 16 - picture.format().depth;
  return {samples.width(), samples.height(), [&](int x, int y) { return samples(x, y) << shift & 0xFFFFU; }};
}

template <class ValueAt>
uint64_t weighted_sum(int scale, int centre, int size, ValueAt value_at) {
  uint64_t sum = 0;
  for (int offset = -radius_of(scale); offset <= radius_of(scale); ++offset) {
    sum += uint64_t{tap(scale, offset)} * value_at(mirror(centre + offset, size));
  }
  return sum;
}

// Down the columns, rounding off the taps' 16 bits; then along the rows, rounding off `last_shift` bits.
Values blur(const Values& values, int scale, int last_shift) {
  const int width = values.width();
  const int height = values.height();
  const Values columns(width, height, [&](int x, int y) {
    return round_shift(weighted_sum(scale, y, height, [&](int row) { return values(x, row); }), 16);
  });
  return {width, height, [&](int x, int y) {
            return round_shift(weighted_sum(scale, x, width, [&](int column) { return columns(column, y); }),
                               last_shift);
          }};
}

// The level that `scale` measures, from the one before it.
Values halved(const Values& level, int scale) {
  const Values blurred = blur(level, scale, 16);
  return {level.width() / 2, level.height() / 2, [&](int x, int y) { return blurred(2 * x, 2 * y); }};
}

// A level, and its local means with 16 more bits.
struct Signal {
  Signal(const Values& level, int scale) : samples(level), means(blur(level, scale, 0)) {}
  const Values& samples;
  Values means;
};

Grid<int32_t> covariance(const Signal& first, const Signal& second, int scale) {
  const int width = first.samples.width();
  const int height = first.samples.height();
  const Values products(width, height,
                        [&](int x, int y) { return first.samples(x, y) * second.samples(x, y); });
  const Values mean_products = blur(products, scale, 16);
  return {width, height, [&](int x, int y) {
            return mean_products(x, y) - round_shift(uint64_t{first.means(x, y)} * second.means(x, y), 32);
          }};
}

void add_pixel(const Moments& moments, double gain_limit, ScaleSums& sums) {
  if (moments.reference_variance < kNoise) {
    sums.flat_pixels += 1;
    sums.flat_variance += moments.distorted_variance;
    return;
  }
  sums.source += plain_log(moments.reference_variance + kNoise) - plain_log(kNoise);
  if (moments.distorted_variance > 0 && moments.covariance > 0) {
    const Channel channel = plain_channel(moments, gain_limit);
    sums.kept += plain_log(channel.signal + channel.noise) - plain_log(channel.noise);
  }
}

ScaleSums measure_scale(const Values& reference_level, const Values& distorted_level, int scale,
                        double gain_limit) {
  const Signal reference(reference_level, scale);
  const Signal distorted(distorted_level, scale);
  const auto reference_variance = covariance(reference, reference, scale);
  const auto distorted_variance = covariance(distorted, distorted, scale);
  const auto cross = covariance(reference, distorted, scale);
  ScaleSums sums{};
  for (int y = 0; y < cross.height(); ++y) {
    for (int x = 0; x < cross.width(); ++x) {
      add_pixel({reference_variance(x, y), std::max(distorted_variance(x, y), 0), cross(x, y)}, gain_limit,
                sums);
    }
  }
  return sums;
}

}  // namespace

Channel plain_channel(const Moments& moments, double gain_limit) {
  const double gain = moments.covariance / (moments.reference_variance + kEpsilon);
  const double limited = std::min(gain, gain_limit);
  const double unexplained = std::max(moments.distorted_variance - gain * moments.covariance, 0.0);
  return {.signal = static_cast<int32_t>(limited * limited * moments.reference_variance),
          .noise = static_cast<int32_t>(unexplained) + kNoise};
}

int32_t plain_log(uint32_t value) {
  // libvmaf takes its logarithms in float. This nudge gives its 38 results that round the other way.
  constexpr double kNudge = 0x1p-10;
  const int exponent = static_cast<int>(std::bit_width(value)) - 16;
  const double mantissa_log = std::floor(kLogUnit * std::log2(value >> exponent) + 0.5 + kNudge);
  return static_cast<int32_t>(mantissa_log) + kLogUnit * exponent;
}

Measure::Sums Measure::plain(const Shared& shared, const Variant& variant, const Picture& reference,
                             const Picture& distorted) {
  Values reference_level = widened(reference, shared.plane);
  Values distorted_level = widened(distorted, shared.plane);
  Sums sums{};
  for (int scale = 0; scale < kScales; ++scale) {
    if (scale > 0) {
      reference_level = halved(reference_level, scale);
      distorted_level = halved(distorted_level, scale);
    }
    if (scale >= shared.first_scale) {
      sums[scale] = measure_scale(reference_level, distorted_level, scale, variant.gain_limit);
    }
  }
  return sums;
}

}  // namespace lockstep::vif
