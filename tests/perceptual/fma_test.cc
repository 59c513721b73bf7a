// A multiply-add that rounds once, on every device. Whole frames would hide the rare cases in which an
// emulation fails.
#include <cmath>
#include <random>

#include "gpu/fma_probe.h"
#include "support/devices.h"

namespace lockstep::test {
namespace {

// In half of the operands the product is half a unit in the last place of the addend, or very slightly more
// or less. Rounding twice then meets a false tie.
std::vector<gpu::FmaOperands> hard_operands() {
  std::vector<gpu::FmaOperands> operands = gpu::telling_operands();
  std::mt19937 random(1);  // NOLINT: the same values must come everywhere
  const auto draw = [&](int exponent) {
    return std::ldexp((random() % 2 == 0 ? 1.0F : -1.0F) * static_cast<float>(0x800000 + random() % 0x800000),
                      exponent - 23);
  };
  for (int i = 0; i < 100000; ++i) {
    const float a = draw(i % 7 - 3);
    const float b = draw(i % 5 - 2);
    operands.push_back({a, b, i % 11 == 0 ? 0 : draw(i % 53 - 26)});
    operands.push_back({a, (i % 2 == 0 ? 0x1p-24F : -0x1p-24F) / a, draw(0)});
  }
  return operands;
}

class Fma : public DeviceTest {};
LOCKSTEP_TEST_ON_DEVICES(Fma);

TEST_P(Fma, TheDeviceSaysWhetherItFuses) {
  EXPECT_EQ(gpu::rounds_once(*device(), "SOFT_FMA=0", hard_operands()), device()->fuses());
}

TEST_P(Fma, TheEmulationRoundsOnce) {
  if (GetParam() != "vulkan") GTEST_SKIP() << "only Vulkan has the emulation";
  EXPECT_TRUE(gpu::rounds_once(*device(), "SOFT_FMA=1", hard_operands()));
}

}  // namespace
}  // namespace lockstep::test
