// Tests finding the rate at which a video is shown, from its header and the times of its frames.
#include "video/match/frame_rate.h"

#include <gtest/gtest.h>

#include <cmath>
#include <vector>

namespace lockstep::video {
namespace {

constexpr double kFilm = 24000.0 / 1001;

// The times are rounded to milliseconds, as Matroska stores them.
std::vector<double> times(double rate, int frames, std::vector<double> earlier = {}) {
  const double start = earlier.empty() ? 0 : earlier.back() + 1 / rate;
  for (int i = 0; i < frames; ++i) earlier.push_back(std::round(1000 * (start + i / rate)) / 1000);
  return earlier;
}

void expect_steady(std::optional<double> declared, const std::vector<double>& seconds, double rate) {
  const ShownRate shown = shown_rate(declared, seconds).value_or(ShownRate());
  EXPECT_DOUBLE_EQ(shown.frames_per_second, rate) << seconds.size() << " frames";
  EXPECT_FALSE(shown.varies);
}

TEST(ShownRate, IsTheDeclaredOneWhereTheTimesAgree) {
  for (const double rate : {12.5, kFilm, 24.0, 25.0, 60000.0 / 1001, 120.0}) {
    for (const int frames : {0, 1, 2, 3, 50, 5000}) expect_steady(rate, times(rate, frames), rate);
  }
}

TEST(ShownRate, LosesAMuxersRounding) {
  expect_steady(24.001, times(24, 479), 24);
  expect_steady(24.001, {}, 24);
  expect_steady(23.9755, times(kFilm, 479), kFilm);
}

TEST(ShownRate, FollowsTheTimesWhereTheHeaderIsWrong) {
  expect_steady(50, times(25, 20), 25);
  expect_steady(25.641, times(25, 40), 25);
  expect_steady(std::nullopt, times(kFilm, 500), kFilm);
}

TEST(ShownRate, PassesOverAFewDroppedFrames) {
  std::vector<double> seconds = times(30, 300);
  seconds.erase(seconds.begin() + 100, seconds.begin() + 130);
  expect_steady(27, seconds, 30);
}

TEST(ShownRate, IsTheMeanOfAVaryingRate) {
  const std::vector<double> seconds = times(60, 120, times(10, 21));
  const ShownRate shown = shown_rate(60, seconds).value_or(ShownRate());
  EXPECT_DOUBLE_EQ(shown.frames_per_second, 35);
  EXPECT_TRUE(shown.varies);
}

TEST(ShownRate, IsUnknownWithoutHeaderOrTimes) { EXPECT_FALSE(shown_rate(std::nullopt, times(25, 1))); }

}  // namespace
}  // namespace lockstep::video
