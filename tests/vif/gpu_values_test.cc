// The kernel's logarithm, gain and gain limit, value by value on every device.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>
#include <vector>

#include "gpu/transfer.h"
#include "kernels/vif_probe.h"
#include "metrics/vif/log_steps.h"
#include "metrics/vif/shortcuts.h"
#include "support/devices.h"
#include "vif/hard_values.h"

namespace lockstep::test {
namespace {

using namespace kernels::vif_probe;

constexpr int kLimits = kGainLimits.size();
using Input = std::array<int32_t, kInputs>;
using Probed = std::array<int32_t, kFirstLimited + kLimits>;

class VifKernelValues : public DeviceTest {
 protected:
  std::vector<Probed> probe(const std::vector<Input>& inputs) {
    std::array<vif::SignalCap, kLimits> caps{};
    std::ranges::transform(kGainLimits, caps.begin(), vif::SignalCap::of);
    const auto caps_buffer = gpu::upload(*device(), std::as_bytes(std::span(caps)));
    const auto table = gpu::upload(*device(), std::as_bytes(vif::log_steps()));
    const gpu::Groups groups{static_cast<int>(inputs.size()) / (kProbeThreads * kRun)};
    return run_kernels<Probed>(inputs, inputs.size(), [&](gpu::Encoder& encoder, Address in, Address out) {
      encoder.dispatch(0, device()->load(kSet, ""), groups,
                       Params{in, out, table->address(), caps_buffer->address(), kLimits});
    });
  }

  std::vector<Probed> probe_hard_moments() {
    std::vector<Input> inputs(hard_moments().size());
    std::ranges::transform(hard_moments(), inputs.begin(), [](const vif::Moments& moments) -> Input {
      return {moments.reference_variance, moments.distorted_variance, moments.covariance, vif::kNoise};
    });
    return probe(inputs);
  }
};
LOCKSTEP_TEST_ON_DEVICES(VifKernelValues);

TEST_P(VifKernelValues, LogarithmIsExactForEveryMantissa) {
  std::vector<Input> inputs;
  for (const int32_t argument : log_arguments()) inputs.push_back({vif::kNoise, 1, 1, argument});
  const std::vector<Probed> probed = probe(inputs);
  for (size_t i = 0; i < inputs.size(); ++i) {
    const int32_t argument = inputs[i][kLogArgument];
    ASSERT_EQ(probed[i][kLog], vif::plain_log(argument) - vif::plain_log(vif::kNoise)) << argument;
  }
}

TEST_P(VifKernelValues, GainIsExactWhereTheShortcutAloneIsNot) {
  const std::vector<Probed> probed = probe_hard_moments();
  int rescued_signals = 0;
  int rescued_noises = 0;
  int settled_closely = 0;
  for (size_t i = 0; i < probed.size(); ++i) {
    const vif::Channel plain = vif::plain_channel(hard_moments()[i], std::numeric_limits<double>::infinity());
    ASSERT_EQ(probed[i][kSignal], plain.signal) << hard_moments()[i];
    ASSERT_EQ(probed[i][kExactSignal], plain.signal) << hard_moments()[i];
    ASSERT_EQ(probed[i][kSplitNoise], plain.noise) << hard_moments()[i];
    ASSERT_EQ(probed[i][kExactNoise], plain.noise) << hard_moments()[i];
    rescued_signals += probed[i][kCloseSignal] != probed[i][kSignal] ? 1 : 0;
    rescued_noises += probed[i][kCloseNoise] != probed[i][kSplitNoise] ? 1 : 0;
    settled_closely += probed[i][kQuickSignal] != probed[i][kCloseSignal] ? 1 : 0;
  }
  EXPECT_GT(rescued_signals, 1000);
  EXPECT_GT(rescued_noises, 1000);
  EXPECT_GT(settled_closely, 1000);
}

TEST_P(VifKernelValues, CapsEqualGainLimits) {
  const std::vector<Probed> probed = probe_hard_moments();
  int rounded_up_to_whole = 0;
  for (size_t i = 0; i < probed.size(); ++i) {
    const vif::Moments& moments = hard_moments()[i];
    for (int limit = 0; limit < kLimits; ++limit) {
      const int32_t signal = vif::plain_channel(moments, kGainLimits[limit]).signal;
      ASSERT_EQ(probed[i][kFirstLimited + limit], signal)
          << moments << " with a limit of " << kGainLimits[limit];
      const double square = kGainLimits[limit] * kGainLimits[limit];
      rounded_up_to_whole += std::fma(square, moments.reference_variance, -signal) < 0 ? 1 : 0;
    }
  }
  EXPECT_GT(rounded_up_to_whole, 1000);
}

}  // namespace
}  // namespace lockstep::test
