// What the fast paths of `float_vif` promise beyond the parity gate.
#include <gtest/gtest.h>

#include <array>
#include <bit>
#include <cmath>
#include <random>
#include <vector>

#include "kernels/division_probe.h"
#include "support/devices.h"
#include "vif/pattern.h"

namespace lockstep::test {
namespace {

struct Case {
  OptionMap options;
  parity::Clip clip;
};

std::vector<Case> hard_cases() {
  using parity::Content;
  // Along a wide flat row, a sum in any other order would differ by more than the tolerance.
  std::vector<Case> cases{{{}, parity::make_clip(Content::kFlat, {7680, 17}, 1)},
                          {{{"snsq", "0.001"}}, pattern_clip()},
                          {{{"snsq", "0"}}, parity::make_clip(Content::kBorder, {70, 50}, 1)},
                          {{{"ks", "3.7113"}}, pattern_clip({300, 57, 12})},
                          {{{"ks", "2"}, {"ssclz", "true"}}, pattern_clip({401, 90})}};
  for (const char* method : {"nearest", "bilinear", "bicubic", "lanczos4"}) {
    cases.push_back({{{"ps", "0.3"}, {"pm", method}}, pattern_clip({911, 70, 10})});
    cases.push_back({{{"ps", "4"}, {"pm", method}}, parity::make_clip(Content::kNoise, {5, 7}, 2)});
  }
  return cases;
}

// Calls `expect` with the plain definition's outcome and the unit's.
template <class Expect>
void for_hard_cases(const parity::Unit& unit, Expect expect) {
  for (const auto& [options, clip] : hard_cases()) {
    SCOPED_TRACE(unit.name() + ", " + clip.format().describe() + ", " + testing::PrintToString(options));
    const parity::Outcome plain = score("float_vif", options, clip);
    ASSERT_FALSE(plain.values.empty()) << plain.refusal;
    expect(plain, score("float_vif", options, clip, unit));
  }
}

TEST(FloatVifSimd, GivesThePlainStatementsBits) {
  for (const parity::Unit& unit : parity::simd_units()) {
    for_hard_cases(unit, [](const parity::Outcome& plain, const parity::Outcome& fast) {
      EXPECT_EQ(values_of(fast), values_of(plain));
    });
  }
}

class FloatVifKernel : public DeviceTest {};
LOCKSTEP_TEST_ON_DEVICES(FloatVifKernel);

TEST_P(FloatVifKernel, StaysWithinATenthOfTheTolerance) {
  for_hard_cases({device()}, [](const parity::Outcome& plain, const parity::Outcome& fast) {
    EXPECT_THAT(values_of(fast), testing::Pointwise(testing::DoubleNear(1e-6), values_of(plain)));
  });
}

TEST_P(FloatVifKernel, DividesWithCorrectRounding) {
  using namespace kernels::division_probe;
  std::mt19937 random(1);
  const auto any_float = [&] {
    return std::bit_cast<float>(static_cast<uint32_t>((90U << 23) + random() % (60U << 23)));
  };
  std::vector<std::array<float, 2>> operands;
  while (operands.size() < 1 << 18) {
    const float divisor = any_float();
    const float quotient = any_float();
    const double halfway = (double{quotient} + std::nextafter(quotient, 0.0F)) / 2;
    operands.insert(operands.end(), {{any_float(), divisor},
                                     {divisor, divisor},
                                     {std::nextafter(divisor, 0.0F), divisor},
                                     {static_cast<float>(halfway * divisor), divisor}});
  }
  const auto quotients =
      run_kernels<float>(operands, operands.size(), [&](gpu::Encoder& encoder, Address in, Address out) {
        encoder.dispatch(0, device()->load(kSet, ""), {static_cast<int>(operands.size()) / kProbeThreads},
                         Params{in, out});
      });
  for (size_t i = 0; i < operands.size(); ++i) {
    const auto [dividend, divisor] = operands[i];
    ASSERT_EQ(quotients[i], dividend / divisor) << dividend << " / " << divisor;
  }
}

}  // namespace
}  // namespace lockstep::test
