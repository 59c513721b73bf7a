// The definition of integer VIF. Every other path must give these sums.
#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

#include "core/arithmetic.h"
#include "core/borders.h"
#include "core/grid.h"
#include "metrics/vif/vif.h"

namespace lockstep::vif {
namespace {

using Values = Grid<uint32_t>;

constexpr int kMantissaBits = 15;
constexpr int kLeastMantissa = 1 << kMantissaBits;

// Samples of any depth become 16 bits wide. Bits above the depth, which valid video lacks, are dropped.
Values widened(const Picture& picture, int plane) {
  Values values = samples_of<uint32_t>(picture, plane);
  const int shift = 16 - picture.format().depth;
  for (uint32_t& value : values.all()) value = value << shift & 0xFFFFU;
  return values;
}

// Filters a run of positions. values_at(offset) gives the values that lie at that offset from them.
template <class ValuesAt>
void weigh(int scale, ValuesAt values_at, std::span<uint64_t> sums) {
  const uint32_t* const centre = values_at(0);
  const uint32_t centre_weight = tap(scale, 0);
  for (size_t x = 0; x < sums.size(); ++x) sums[x] = uint64_t{centre_weight} * centre[x];
  for (int offset = 1; offset <= radius_of(scale); ++offset) {
    const uint32_t* const before = values_at(-offset);
    const uint32_t* const after = values_at(offset);
    const uint32_t weight = tap(scale, offset);
    for (size_t x = 0; x < sums.size(); ++x)
      sums[x] += uint64_t{weight} * before[x] + uint64_t{weight} * after[x];
  }
}

// Filters down the columns and rounds off the taps' 16 bits, then filters along the rows and rounds off
// `last_shift` bits. The result keeps every `step`th row and column.
Values blur(const Values& values, int scale, int last_shift, int step = 1) {
  const int width = values.width();
  const int radius = radius_of(scale);
  Values blurred(width / step, values.height() / step);
  std::vector<uint64_t> sums(width);
  std::vector<uint32_t> padded(width + 2 * radius);
  uint32_t* const columns = &padded[radius];
  for (int y = 0; y < blurred.height(); ++y) {
    weigh(
        scale, [&](int offset) { return &values(0, mirror(step * y + offset, values.height())); }, sums);
    for (int x = 0; x < width; ++x) columns[x] = static_cast<uint32_t>(round_shift(sums[x], 16));
    for (int beyond = 1; beyond <= radius; ++beyond) {
      for (const int x : {-beyond, width - 1 + beyond}) columns[x] = columns[mirror(x, width)];
    }

    weigh(
        scale, [&](int offset) { return columns + offset; }, sums);
    for (int x = 0; x < blurred.width(); ++x)
      blurred(x, y) = static_cast<uint32_t>(round_shift(sums[step * x], last_shift));
  }
  return blurred;
}

// Makes the level that `scale` measures from the level before it.
Values halved(const Values& level, int scale) { return blur(level, scale, /*last_shift=*/16, /*step=*/2); }

// A level, and its local means with 16 more bits.
struct Signal {
  Signal(const Values& level, int scale) : samples(level), means(blur(level, scale, /*last_shift=*/0)) {}
  const Values& samples;
  Values means;
};

Grid<int32_t> covariance(const Signal& first, const Signal& second, int scale) {
  const int width = first.samples.width();
  const int height = first.samples.height();
  const Values products(width, height,
                        [&](int x, int y) { return first.samples(x, y) * second.samples(x, y); });
  const Values mean_products = blur(products, scale, /*last_shift=*/16);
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

Grid<ScaleSums> measure_scale(const Values& reference_level, const Values& distorted_level, int scale,
                              double gain_limit, CellCount cells) {
  const Signal reference(reference_level, scale);
  const Signal distorted(distorted_level, scale);
  const auto reference_variance = covariance(reference, reference, scale);
  const auto distorted_variance = covariance(distorted, distorted, scale);
  const auto cross = covariance(reference, distorted, scale);
  return sum_by_cell<ScaleSums>(cross.width(), cross.height(), cells, [&](int x, int y, ScaleSums& sums) {
    add_pixel({reference_variance(x, y), std::max(distorted_variance(x, y), 0), cross(x, y)}, gain_limit,
              sums);
  });
}

// Tabulates the fractional parts of the logarithms of the numbers from 2^15 up to 2^16.
std::vector<int16_t> tabulate_logs() {
  // libvmaf takes its logarithms in float, so 38 of them round the other way. This nudge reproduces those.
  constexpr double kNudge = 0x1p-10;
  std::vector<int16_t> logs;
  for (int mantissa = kLeastMantissa; mantissa < 2 * kLeastMantissa; ++mantissa)
    logs.push_back(static_cast<int16_t>(
        std::floor(kLogUnit * std::log2(mantissa / double{kLeastMantissa}) + 0.5 + kNudge)));
  return logs;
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
  static const std::vector<int16_t> kFractions = tabulate_logs();
  const int whole = static_cast<int>(std::bit_width(value)) - 1;
  return kLogUnit * whole + kFractions[(value >> (whole - kMantissaBits)) - kLeastMantissa];
}

Grid<Measure::Sums> sums_by_cell(const Measure::Shared& shared, const Measure::Variant& variant,
                                 const Picture& reference, const Picture& distorted, CellCount cells) {
  Values reference_level = widened(reference, shared.plane);
  Values distorted_level = widened(distorted, shared.plane);
  Grid<Measure::Sums> sums(cells.columns, cells.rows);
  for (int scale = 0; scale < kScales; ++scale) {
    if (scale > 0) {
      reference_level = halved(reference_level, scale);
      distorted_level = halved(distorted_level, scale);
    }
    if (scale < shared.first_scale) continue;
    const Grid<ScaleSums> of_scale =
        measure_scale(reference_level, distorted_level, scale, variant.gain_limit, cells);
    for (size_t cell = 0; cell < sums.all().size(); ++cell) sums.all()[cell][scale] = of_scale.all()[cell];
  }
  return sums;
}

Measure::Sums Measure::plain(const Shared& shared, const Variant& variant, const Picture& reference,
                             const Picture& distorted) {
  return sums_by_cell(shared, variant, reference, distorted, {.columns = 1, .rows = 1})(0, 0);
}

}  // namespace lockstep::vif
