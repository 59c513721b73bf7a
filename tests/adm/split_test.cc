// The fast paths' shortcuts in the split, value by value: whole frames hide their errors.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>
#include <random>

#include "adm/split_probe.h"
#include "core/arithmetic.h"
#include "kernels/adm_split_probe.h"
#include "metrics/adm/adm.h"
#include "support/devices.h"

namespace lockstep::adm {
namespace {

using Splitter = std::function<Probed(const std::vector<Position>&, bool narrow, double gain_limit)>;

int limit_of(bool narrow) { return band_limit(narrow ? 0 : 1); }

class Dice {
 public:
  double between(double low, double high) { return low + (high - low) * std::ldexp(engine_(), -32); }
  int sign() { return engine_() % 2 == 0 ? 1 : -1; }

  // Each bit length is as likely as any other.
  int32_t magnitude(double low, double high) { return std::exp(between(std::log(low), std::log(high))); }

 private:
  std::mt19937 engine_;
};

bool is_aligned(const Position& at) {
  return aligned(at.reference[0], at.reference[1], at.distorted[0], at.distorted[1]);
}

// Returns how many positions needed the exact angle test.
int expect_plain_split(const Splitter& split, const std::vector<Position>& positions, bool narrow,
                       double limit) {
  const Probed probed = split(positions, narrow, limit);
  EXPECT_EQ(probed.positions.size(), positions.size());
  for (size_t i = 0; i < probed.positions.size(); ++i) {
    const Position& at = positions[i];
    SplitPosition expected{.aligned = is_aligned(at) ? 1 : 0};
    for (int band = 0; band < 3; ++band) {
      expected.restored[band] = restore(at.reference[band], at.distorted[band], expected.aligned != 0, limit);
    }
    const SplitPosition& actual = probed.positions[i];
    if (actual.aligned == expected.aligned && actual.restored == expected.restored) continue;
    using testing::PrintToString;
    ADD_FAILURE() << PrintToString(at.reference) << " to " << PrintToString(at.distorted) << " with limit "
                  << limit << " gives " << PrintToString(actual.restored) << ", aligned " << actual.aligned
                  << ", not " << PrintToString(expected.restored) << ", aligned " << expected.aligned;
    break;
  }
  return probed.settled;
}

// Returns pairs of details that are one degree apart, give or take `spread` degrees.
std::vector<Position> near_one_degree(bool narrow, double spread) {
  Dice dice;
  std::vector<Position> positions(20000);
  for (Position& at : positions) {
    const auto detail = [&](double angle) {
      const double length = dice.magnitude(limit_of(narrow) / (narrow ? 4.0 : 1e5), limit_of(narrow));
      return std::array<int32_t, 3>{static_cast<int32_t>(std::lround(length * std::cos(angle))),
                                    static_cast<int32_t>(std::lround(length * std::sin(angle))), 1};
    };
    at.reference = detail(dice.between(0, 2 * std::numbers::pi));
    const double turn = dice.sign() * std::numbers::pi / 180 * (1 + dice.between(-spread, spread));
    at.distorted = detail(std::atan2(at.reference[1], at.reference[0]) + turn);
  }
  return positions;
}

void check_angles(const Splitter& split) {
  for (const bool narrow : {true, false}) {
    for (const double spread : {3e-4, 3e-3}) {
      const std::vector<Position> positions = near_one_degree(narrow, spread);
      const int count = static_cast<int>(positions.size());
      const int settled = expect_plain_split(split, positions, narrow, 100);
      EXPECT_GT(settled, count / 10) << "the exact test hardly ran";
      EXPECT_LT(settled, count) << "the shortcut decided nothing";

      // Rounding decides some of these, so no threshold on the true angle could pass.
      const auto against_true_angle = std::ranges::count_if(positions, [](const Position& at) {
        const double turn =
            std::atan2(at.distorted[1], at.distorted[0]) - std::atan2(at.reference[1], at.reference[0]);
        return is_aligned(at) != (std::pow(std::cos(turn), 2) >= kCosineSquared * 0x1p-24);
      });
      EXPECT_GT(against_true_angle, 50);
    }
    // The corner cases are zero, opposite, perpendicular and extreme details.
    const std::array<int32_t, 7> values{0, 1, -1, 57, -58, limit_of(narrow), -limit_of(narrow)};
    std::vector<Position> corners(7 * 7 * 7 * 7);
    for (size_t i = 0; i < corners.size(); ++i) {
      corners[i] = {{values[i % 7], values[i / 7 % 7], 3}, {values[i / 49 % 7], values[i / 343], 400}};
    }
    expect_plain_split(split, corners, narrow, 100);
  }
}

// Checks every divisor, and the magnitudes on both sides of kMedianLimit and of each power of two.
void check_restore(const Splitter& split) {
  Dice dice;
  for (const bool narrow : {true, false}) {
    const int64_t limit = limit_of(narrow);
    std::vector<Position> positions;
    const auto add = [&](int64_t magnitude) {
      const int32_t reference = dice.sign() * std::min(magnitude, limit);
      const auto scaled = [&](double low, double high) {
        return static_cast<int32_t>(std::clamp<double>(reference * dice.between(low, high), -limit, limit));
      };
      positions.push_back(
          {{reference, reference, reference}, {scaled(0.9999, 1.0001), scaled(0, 1), scaled(-1, 3)}});
    };
    for (int magnitude = 0; magnitude <= 1 << 15; ++magnitude) add(magnitude);
    for (int divisor = 1 << 14; !narrow && divisor <= 1 << 15; ++divisor) {
      add(static_cast<int64_t>((divisor + dice.between(-0.5, 0.5)) * (2 << divisor % 16)));
    }
    for (int bits = 14; bits <= 31; ++bits) {
      for (int step = -40; step <= 40; ++step) add((int64_t{1} << bits) + step);
    }
    for (int i = 0; i < 5000; ++i) {
      const auto any = [&] { return dice.sign() * dice.magnitude(1, limit); };
      positions.push_back({{any(), any(), any()}, {any(), any(), any()}});
    }
    for (const double gain_limit : {1, 3, 100}) expect_plain_split(split, positions, narrow, gain_limit);
  }
}

// Multiples of 100 times a limit of two decimals are whole numbers but for the rounding of doubles.
void check_fractional_limits(const Splitter& split) {
  Dice dice;
  for (const bool narrow : {true, false}) {
    const int32_t largest = limit_of(narrow);
    int rounded_up = 0;
    for (const double limit : {1.00001, 1.1, 1.15, 1.39, 1.5, 2.3, 8.04, 33.3, 99.9999}) {
      std::vector<Position> positions(3000);
      for (Position& at : positions) {
        const int32_t sign = dice.sign();
        const int32_t hundreds = 100 * dice.magnitude(1, largest / 100.0);
        at = {{hundreds, 0, sign * dice.magnitude(1, largest)},
              {largest, 0, sign * dice.magnitude(1, largest)}};
        const double product = hundreds * limit;
        rounded_up +=
            product < largest && product == std::floor(product) && std::fma(hundreds, limit, -product) < 0;
      }
      expect_plain_split(split, positions, narrow, limit);
    }
    EXPECT_GT(rounded_up, 100) << "no product reached a whole number by rounding";
  }
}

void on_each_target(void (*check)(const Splitter&)) {
  if (simd::available_targets().size() == 1) GTEST_SKIP() << "this processor has no SIMD target";
  for (const simd::Target target : simd::available_targets()) {
    if (target == simd::Target::kPlain) continue;
    SCOPED_TRACE(simd::name(target));
    check(std::bind_front(split_on_simd, target));
  }
}

TEST(SimdSplit, DecidesAnglesNearTheBoundary) { on_each_target(check_angles); }
TEST(SimdSplit, RestoresWithoutDivision) { on_each_target(check_restore); }
TEST(SimdSplit, TruncatesFractionalLimits) { on_each_target(check_fractional_limits); }

class DeviceSplit : public test::DeviceTest {
 protected:
  Splitter splitter() {
    return [this](const std::vector<Position>& positions, bool /*narrow*/, double gain_limit) {
      namespace probe = kernels::adm_split_probe;
      const int count = static_cast<int>(positions.size());
      const auto limit = static_cast<uint64_t>(std::ldexp(gain_limit, 52));
      Probed probed{
          run_kernels<SplitPosition>(positions, count, [&](gpu::Encoder& encoder, Address in, Address out) {
            encoder.dispatch(
                0, device()->load(probe::kSet, ""), {divide_up(count, probe::kPositionsPerGroup)},
                probe::Params{in, out, count, static_cast<uint>(limit), static_cast<uint>(limit >> 32)});
          })};
      for (SplitPosition& position : probed.positions) {
        probed.settled += position.aligned >> 1;
        position.aligned &= 1;
      }
      return probed;
    };
  }
};
LOCKSTEP_TEST_ON_DEVICES(DeviceSplit);

TEST_P(DeviceSplit, DecidesAnglesNearTheBoundary) { check_angles(splitter()); }
TEST_P(DeviceSplit, RestoresWithoutDivision) { check_restore(splitter()); }
TEST_P(DeviceSplit, TruncatesFractionalLimits) { check_fractional_limits(splitter()); }

}  // namespace
}  // namespace lockstep::adm
