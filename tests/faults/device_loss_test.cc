// Loses the device at each call that a run makes of it in turn.
#include <atomic>

#include "capi/client.h"
#include "lockstep/scorer.h"
#include "support/devices.h"
#include "support/faulty_device.h"
#include "support/scoring.h"

namespace lockstep::test {
namespace {

constexpr uint32_t kFrames = 7;
constexpr const char* kLost = "the device is lost";

// Fills the table as far as the run gets.
void score_on(const DeviceHandle& device, ScoreTable& table) {
  Features features;
  features.add("motion");
  features.add("psnr");
  Scorer scorer(Plan(features, {kWidth, kHeight}, {.device = device}), table,
                {.frames_per_submission = 2, .submissions_in_flight = 2});
  try {
    for (uint32_t frame = 0; frame < kFrames; ++frame) {
      scorer.push(frame, plain_picture(frame, Role::kReference), plain_picture(frame, Role::kDistorted));
    }
    scorer.flush();
  } catch (const Error&) {
    EXPECT_EQ(error_of([&] { scorer.flush(); }), kLost) << "a later call hides the failure";
    throw;
  }
}

void expect_no_wrong_score(const ScoreTable& partial, const ScoreTable& whole) {
  for (const Column& column : partial.columns()) {
    const std::vector<double> expected = values_of(whole, column.name());
    for (uint32_t frame = 0; frame < kFrames; ++frame) {
      EXPECT_EQ(column.get(frame).value_or(expected[frame]), expected[frame]) << column.name();
    }
  }
}

using DeviceLoss = DeviceTest;
LOCKSTEP_TEST_ON_DEVICES(DeviceLoss);

TEST_P(DeviceLoss, AtAnyCallIsReportedAndReleasesEverything) {
  ScoreTable whole;
  score_on(nullptr, whole);
  // Each buffer and each lane holds a reference to the device, so a leak shows in this count.
  const auto holders = device().use_count();
  for (int good_calls = 0;; ++good_calls) {
    SCOPED_TRACE(good_calls);
    std::atomic<int> left = good_calls;
    const auto spend = [&] {
      if (--left < 0) throw Error(std::errc::io_error, kLost);
    };
    ScoreTable table;
    const std::string error = error_of(
        [&] { score_on(std::make_shared<FaultyDevice>(device(), Faults{.on_call = spend}), table); });
    expect_no_wrong_score(table, whole);
    ASSERT_EQ(device().use_count(), holders);
    if (left >= 0) {
      EXPECT_EQ(values_of(table, "psnr_y").size(), kFrames);
      EXPECT_GT(good_calls, 15);
      return;
    }
    ASSERT_EQ(error, kLost);
  }
}

}  // namespace
}  // namespace lockstep::test
