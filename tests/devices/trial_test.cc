// The trial of a device's speed, with a clock that the tests move.
#include <gtest/gtest.h>

#include "engine/device_tests.h"
#include "support/devices.h"
#include "support/faulty_device.h"

namespace lockstep::test {
namespace {

using namespace std::chrono_literals;
using TimePoint = std::chrono::steady_clock::time_point;

Features only(const char* metric) {
  Features features;
  features.add(metric);
  return features;
}

TEST(TrialOnCpu, RepeatsItsRoundsForATenthOfASecond) {
  TimePoint time;
  const auto tick = [&] { return time += 40ms; };
  // Three rounds of two frames take 120 ms.
  EXPECT_DOUBLE_EQ(trial_rate(nullptr, only("psnr"), {64, 48}, 1, tick), 50);
  EXPECT_EQ(time, TimePoint(160ms));
}

TEST(TrialOnCpu, AFormatThatAMetricRefusesHasNoRate) {
  EXPECT_EQ(trial_rate(nullptr, only("adm"), {2, 2}, 1), 0);
}

class Trial : public DeviceTest {};
LOCKSTEP_TEST_ON_DEVICES(Trial);

TEST_P(Trial, ASlowDeviceCostsFourBatches) {
  TimePoint time;
  const auto slow = std::make_shared<FaultyDevice>(
      device(), Faults{.tamper = [&](gpu::Submission& /*submission*/) { time += 1s; }});
  // A batch has two frames at this size.
  EXPECT_DOUBLE_EQ(trial_rate(slow, only("psnr"), {1920, 1080}, 8, [&] { return time; }), 2);
  EXPECT_EQ(time, TimePoint(4s));
}

}  // namespace
}  // namespace lockstep::test
