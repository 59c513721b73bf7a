// The gate must be able to fail.
#include "app/parity/gate.h"

#include <gmock/gmock.h>

#include <cmath>

#include "app/parity/sweep.h"
#include "engine/request.h"

namespace lockstep::parity {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Outcome outcome_of(Output::Kind kind, double value) { return {.values = {{"key", kind, value}}}; }

bool agree(double tolerance, Output::Kind kind, double expected, double actual) {
  return compare({.tolerance = tolerance}, outcome_of(kind, expected), outcome_of(kind, actual))
      .problem.empty();
}

TEST(Gate, IntegerMetricsMustBeIdentical) {
  EXPECT_TRUE(agree(0, Output::Kind::kScore, NAN, NAN));
  EXPECT_FALSE(agree(0, Output::Kind::kScore, 1, std::nextafter(1.0, 2.0)));
  EXPECT_FALSE(agree(0, Output::Kind::kDecibels, 4000, 4001));
  EXPECT_THAT(compare({}, {.sums = {std::byte{1}}}, {.sums = {std::byte{2}}}).problem,
              HasSubstr("sums differ"));
}

TEST(Gate, FloatScoresHaveTheirToleranceButNeverMoreThanFourPlaces) {
  EXPECT_TRUE(agree(5e-6, Output::Kind::kScore, 0.9, 0.900004));
  EXPECT_FALSE(agree(5e-6, Output::Kind::kScore, 0.9, 0.900006));
  EXPECT_FALSE(agree(5e-6, Output::Kind::kScore, 100, 100.0002));
  EXPECT_FALSE(agree(5e-6, Output::Kind::kScore, 1, NAN));
  EXPECT_TRUE(agree(5e-6, Output::Kind::kSum, 1000, 1000.004));
  EXPECT_TRUE(agree(5e-6, Output::Kind::kDecibels, 70, 71));
  EXPECT_FALSE(agree(5e-6, Output::Kind::kDecibels, 20, 20.01));
}

TEST(Gate, OnlyEqualRefusalsPass) {
  EXPECT_EQ(compare({}, {.refusal = "too small"}, {.refusal = "too small"}).problem, "");
  EXPECT_NE(compare({}, outcome_of(Output::Kind::kScore, 1), {.refusal = "too small"}).problem, "");
  EXPECT_THAT(compare({}, outcome_of(Output::Kind::kScore, 1), {.failure = "it ran on cpu"}).problem,
              HasSubstr("it ran on cpu"));
}

TEST(Gate, AnOptionThatChangesNothingFails) {
  const Metric& motion = *find_metric("motion");
  const Clip still = make_clip(Content::kFlat, {8, 8}, 1);
  const std::vector<Unit> units = simd_units();
  for (const bool covering : {true, false}) {
    std::vector<Verdict> verdicts;
    run_gate(motion, {units, {&still, 1}, covering}, [&](const Check& check) {
      if (check.option == "motion_fps_weight" && check.unit == "effect") verdicts.push_back(check.verdict());
    });
    EXPECT_THAT(verdicts, ElementsAre(covering ? Verdict::kFailed : Verdict::kSkipped));
  }
}

TEST(Sweep, ADeclaredOptionIsTriedAtItsLimitsAndBetween) {
  const std::vector<OptionSpec> options{{.name = "level", .fallback = 3.0, .min = 1, .max = 20}};
  const std::vector<OptionTrial> trials = sweep({.options = options});
  std::vector<std::string> tried;
  for (const OptionMap& settings : trials.at(1).settings) tried.push_back(describe(settings));
  EXPECT_THAT(tried, ElementsAre("level=1", "level=2.3", "level=10.5", "level=20"));
}

}  // namespace
}  // namespace lockstep::parity
