#include "metrics/vif/shortcuts.h"

#include <array>
#include <cmath>

#include "metrics/vif/vif.h"

namespace lockstep::vif {

std::span<const uint32_t> log_table() {
  static const auto table = [] {
    constexpr uint32_t kFirst = 1U << 15;
    const int32_t base = plain_log(kFirst);
    std::array<uint32_t, kFirst / 8> words{};
    // Eight logarithms add up to eight times the first, plus the number of them after the step.
    for (uint32_t i = 0; i < kFirst; ++i) words[i / 8] += plain_log(kFirst + i) - base - i / 8;
    return words;
  }();
  return table;
}

SignalCap SignalCap::of(double gain_limit) {
  const double square = gain_limit * gain_limit;
  const double whole = std::floor(square);
  const auto fraction = static_cast<uint64_t>(std::ldexp(square - whole, 64));
  return {.whole = static_cast<uint32_t>(whole),
          .fraction_high = static_cast<uint32_t>(fraction >> 32),
          .fraction_low = static_cast<uint32_t>(fraction),
          .largest_variance = static_cast<uint32_t>(2e9 / square)};
}

}  // namespace lockstep::vif
