#include "metrics/gaussian.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <numeric>

#include "core/fail.h"

namespace lockstep {

std::vector<float> gaussian_taps(int length, float kernel_scale, int spread) {
  const int radius = std::max(static_cast<int>(std::ceil(static_cast<float>(length) * kernel_scale)) / 2, 1);
  const double deviation = static_cast<float>(spread * (2 * radius + 1)) / 5;
  const auto peak = static_cast<float>(1 / (deviation * std::sqrt(2 * std::numbers::pi)));
  std::vector<float> taps;
  for (int offset = -radius; offset <= radius; ++offset) {
    taps.push_back(static_cast<float>(std::exp(-0.5 * offset / deviation * offset / deviation)) / peak);
  }
  const float total = std::accumulate(taps.begin(), taps.end(), 0.0F);
  for (float& tap : taps) tap /= total;
  return taps;
}

OptionSpec kernel_scale_option(std::string_view name) {
  return {.name = name,
          .alias = "ks",
          .fallback = 1.0,
          .min = 0.1,
          .max = 4,
          .help = "scales the filters' lengths; one of 21 values from 0.4444 to 3.7113, which an error lists",
          .sweep = {.values = {"0.4444", "0.5", "1.0005", "1.5", "3.7113"}}};
}

// libvmaf accepts only values close to one in this list, but then uses the value as it was given.
void check_kernel_scale(std::string_view name, double given) {
  static constexpr std::array kKnown{4.0 / 9,  0.5,     2.0 / 3, 0.711111, 0.74074,   1.0,    1.06667,
                                     1.111111, 7.0 / 6, 1.25,    4.0 / 3,  17.0 / 12, 1.4746, 1.5,
                                     1.54,     1.6,     5.0 / 3, 2.0,      2.4,       3.0,    360.0 / 97};
  static constexpr double kSlack = 1e-3;
  if (std::ranges::none_of(kKnown, [&](double known) { return std::abs(given - known) < kSlack; })) {
    fail("{} must be within {} of one of {:.5g}, not {}", name, kSlack, fmt::join(kKnown, ", "), given);
  }
}

}  // namespace lockstep
