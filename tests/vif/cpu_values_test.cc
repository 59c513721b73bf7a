// The vector code's logarithm, gain and gain limit, value by value on every SIMD target.
#include <gtest/gtest.h>

#include <algorithm>
#include <span>

#include "app/parity/outcome.h"
#include "vif/hard_values.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "vif/cpu_values_test.cc"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

#include "metrics/vif/cpu/information-inl.h"

#if LOCKSTEP_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace lockstep::vif::HWY_NAMESPACE {

// Returns the sum of logarithms when every lane takes `earlier` and then `value`.
double sum_of_two_logs(int32_t earlier, int32_t value) {
  constexpr int kCopies = kTileWidth;
  const auto values_at = [&](int at) HWY_ATTR { return Set(d32, at < kCopies ? earlier : value); };
  return static_cast<double>(sum_logs(2 * kCopies, values_at)) / kCopies;
}

void find_channels(std::span<const Moments> moments, double highest_limit, double gain_limit,
                   std::span<Channel> channels) {
  PixelList pixels{.size = PixelList::kCapacity};
  for (size_t first = 0; first < moments.size(); first += PixelList::kCapacity) {
    for (int i = 0; i < pixels.size; ++i) {
      pixels.reference[i] = moments[first + i].reference_variance;
      pixels.variance_then_noise[i] = moments[first + i].distorted_variance;
      pixels.covariance_then_signal[i] = moments[first + i].covariance;
    }
    split_variances(pixels, highest_limit);
    if (gain_limit < highest_limit) {
      GainLimit(gain_limit).with_signals(pixels, [&](auto signals_at) HWY_ATTR {
        for (int at = 0; at < pixels.size; at += kLanes)
          Store(signals_at(at), d32, pixels.covariance_then_signal + at);
      });
    }
    for (int i = 0; i < pixels.size; ++i) {
      channels[first + i] = {pixels.covariance_then_signal[i], pixels.variance_then_noise[i]};
    }
  }
}

}  // namespace lockstep::vif::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace lockstep::vif {
namespace {

TEST(VifLogarithm, HasLibvmafsTable) {
  int64_t total = 0;
  for (uint32_t mantissa = 1U << 15; mantissa < 1U << 16; ++mantissa) total += plain_log(mantissa);
  EXPECT_EQ(total, 1044032097);
  EXPECT_EQ(plain_log(kNoise), kNoiseBits * kLogUnit);
}

// A logarithm is rounded as it joins the sum, which must not depend on whether that is even or odd.
TEST(VifSimdValues, LogarithmIsExactForEveryMantissa) {
  constexpr int32_t kOneStepUp = kNoise + 44;
  ASSERT_EQ(plain_log(kOneStepUp), plain_log(kNoise) + 1);
  for (const parity::Unit& unit : parity::simd_units()) {
    using Sum = double(int32_t, int32_t);
    Sum* const fast_sum = LOCKSTEP_FOR_TARGET(Sum, sum_of_two_logs, unit.target);
    for (const int32_t argument : test::log_arguments()) {
      const int32_t expected = plain_log(argument) - plain_log(kNoise);
      ASSERT_EQ(fast_sum(kNoise, argument), expected) << unit.name() << ": " << argument;
      ASSERT_EQ(fast_sum(kOneStepUp, argument), expected + 1) << unit.name() << ": " << argument;
    }
  }
}

TEST(VifSimdValues, GainIsExactUnderEveryLimit) {
  const std::vector<Moments>& moments = test::hard_moments();
  std::vector<Channel> channels(moments.size());
  for (const parity::Unit& unit : parity::simd_units()) {
    using Find = void(std::span<const Moments>, double, double, std::span<Channel>);
    for (const double limit : test::kGainLimits) {
      for (const double highest : {limit, 100.0}) {
        LOCKSTEP_FOR_TARGET(Find, find_channels, unit.target)(moments, highest, limit, channels);
        for (size_t i = 0; i < moments.size(); ++i) {
          const Channel plain = plain_channel(moments[i], limit);
          ASSERT_TRUE(channels[i].signal == plain.signal && channels[i].noise == plain.noise)
              << unit.name() << ": " << moments[i] << " with a limit of " << limit << " beside " << highest;
        }
      }
    }
  }
}

}  // namespace
}  // namespace lockstep::vif
#endif
