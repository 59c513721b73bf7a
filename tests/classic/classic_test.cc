// Tests the SSIM family and PSNR's relatives on the plain code, each instruction set and each device.
#include <gmock/gmock.h>

#include <cmath>
#include <limits>
#include <numbers>

#include "app/parity/outcome.h"
#include "engine/request.h"
#include "support/devices.h"
#include "support/scoring.h"

namespace lockstep::test {
namespace {

using parity::Clip;
using parity::Unit;
using testing::DoubleNear;
using testing::Each;
using testing::ElementsAre;
using testing::IsNan;
using testing::Pointwise;

constexpr double kInfinity = std::numeric_limits<double>::infinity();
const OptionMap kDecibels{{"enable_db", "true"}};
const OptionMap kClippedDecibels{{"enable_db", "true"}, {"clip_db", "true"}};

// Draws ripples of every frequency, with a fine grain of this strength.
Picture ripples(const Format& format, int grain = 0) {
  return make_picture(format, [&](int x, int y, int plane) {
    const int clean = (x * x * 7 + y * y * 5 + x * y * 3 + plane * 9000) % 40000 + 8000;
    return (clean + ((x * 131 + y * 197 + x * y * 7) % 61 - 30) * grain) >> (16 - format.depth);
  });
}

Clip clip_of(const Picture& reference, const Picture& distorted) {
  return {reference.format().describe(), {reference}, {distorted}};
}

Clip grainy(const Format& format) { return clip_of(ripples(format), ripples(format, 90)); }

std::string refusal(std::string_view metric, const Format& format, const OptionMap& options = {}) {
  return parity::score(*find_metric(metric), options, grainy(format), Unit()).refusal;
}

class Classic : public DeviceTest {
 protected:
  void SetUp() override {
    for (const char* name : {"float_ansnr", "float_moment", "float_psnr", "null", "psnr_hvs", "ssim"}) {
      if (find_metric(name) == nullptr) GTEST_SKIP() << "this build lacks " << name;
    }
    if (GetParam() == "cpu") {
      units_ = parity::simd_units();
      units_.emplace_back();
    } else {
      DeviceTest::SetUp();
      units_ = {{device()}};
    }
  }

  void expect_scores(std::string_view metric, const OptionMap& options, const Clip& clip,
                     const testing::Matcher<std::vector<double>>& matcher) const {
    for (const Unit& unit : units_) {
      const parity::Outcome outcome = parity::score(*find_metric(metric), options, clip, unit);
      std::vector<double> scores;
      scores.reserve(outcome.values.size());
      for (const parity::Value& value : outcome.values) scores.push_back(value.value);
      EXPECT_EQ(outcome.refusal + outcome.failure, "");
      EXPECT_THAT(scores, matcher) << metric << " on " << unit.name() << ", " << clip.name;
    }
  }

  void expect_plain_scores(std::string_view name, const OptionMap& options, const Clip& clip) const {
    const Metric& metric = *find_metric(name);
    const parity::Outcome expected = parity::score(metric, options, clip, Unit());
    ASSERT_FALSE(expected.values.empty()) << expected.refusal;
    for (const Unit& unit : units_) {
      EXPECT_EQ(parity::compare(metric, expected, parity::score(metric, options, clip, unit)).problem, "")
          << name << " on " << unit.name() << ", " << clip.name;
    }
  }

 private:
  std::vector<Unit> units_;
};
LOCKSTEP_TEST_ON_DEVICES(Classic);
INSTANTIATE_TEST_SUITE_P(OnCpu, Classic, testing::Values("cpu"));

// The values are those of libvmaf's arithmetic, and for `ssim` of VMAFx's.
TEST_P(Classic, GivesTheRecordedScores) {
  struct Case {
    std::string_view metric;
    OptionMap options;
    double tolerance;
    std::vector<double> at_8_bits;
    std::vector<double> at_12_bits;
  };
  const std::vector<Case> cases{
      {"float_psnr", {}, 1e-9, {32.301588484}, {32.351970675}},
      {"float_moment",
       {},
       1e-9,
       {107.042825483, 107.098198957, 13491.598682773, 13540.672129101},
       {107.512684552, 107.564622546, 13592.219212600, 13640.568602685}},
      {"float_ansnr", {}, 5e-5, {22.413811437, 37.447241336}, {22.381429280, 37.488306665}},
      {"psnr_hvs",
       {},
       3e-4,
       {39.125973142, 40.597106292, 40.072158067, 39.341018379},
       {39.507072685, 40.864485063, 40.401870524, 39.709140652}},
      {"ssim", {}, 1e-7, {0.899565834}, {0.900121159}},
      {"float_ssim",
       {{"enable_lcs", "true"}},
       5e-6,
       {0.903824747, 0.999919474, 0.983878732, 0.917094588},
       {0.904153943, 0.999920845, 0.983821332, 0.917492747}},
      {"float_ssim", {{"scale", "4"}, {"enable_db", "true"}}, 2e-3, {29.213942177}, {29.259322960}},
      {"float_ms_ssim", {}, 5e-6, {0.991807170}, {0.991845670}},
      {"null", {}, 0, {}, {}}};
  for (const int depth : {8, 12}) {
    const Clip clip = grainy({181, 177, depth, Chroma::k444});
    for (const Case& known : cases) {
      expect_scores(known.metric, known.options, clip,
                    Pointwise(DoubleNear(known.tolerance), depth == 8 ? known.at_8_bits : known.at_12_bits));
    }
  }
}

TEST_P(Classic, IdenticalFramesGiveTheBestScoreExactly) {
  const Format format{200, 180, 10};
  for (const Picture& picture : {ripples(format), flat_picture(format, 512)}) {
    const Clip same = clip_of(picture, picture);
    expect_scores("ssim", {}, same, ElementsAre(1));
    expect_scores("float_psnr", {}, same, ElementsAre(72));
    expect_scores("psnr_hvs", {}, same, ElementsAre(kInfinity, kInfinity, kInfinity, kInfinity));
    for (const char* metric : {"float_ssim", "float_ms_ssim"}) {
      expect_scores(metric, {{"enable_lcs", "true"}}, same, Each(1));
      expect_scores(metric, kDecibels, same, ElementsAre(kInfinity));
      expect_scores(metric, kClippedDecibels, same, ElementsAre(109));
    }
  }
  const Picture flat = flat_picture({9, 9, 16}, 54321);
  expect_scores("float_ansnr", {}, clip_of(flat, flat), ElementsAre(108, 108));
}

TEST_P(Classic, AnInvertedPictureDoesNotGetTheCeiling) {
  const auto stripes = [](int phase) {
    return make_picture({176, 176}, [=](int x, int, int) { return (x / 3 + phase) % 2 * 255; });
  };
  expect_scores("float_ms_ssim", kClippedDecibels, clip_of(stripes(0), stripes(1)), ElementsAre(IsNan()));
}

TEST_P(Classic, SixteenBitsDoNotOverflow) {
  const Format format{40, 30, 16};
  const Clip opposite = clip_of(flat_picture(format, 65535), flat_picture(format, 0));
  expect_scores("ssim", {}, opposite, ElementsAre(DoubleNear(1e-4 / (1 + 1e-4), 5e-7)));
  expect_scores("float_ansnr", {}, opposite,
                ElementsAre(DoubleNear(20 * std::log10(32767.0 / 65535), 1e-12), DoubleNear(0, 1e-12)));
}

TEST_P(Classic, EveryScaleShrinksAsDefined) {
  const Clip clip = grainy({239, 158, 10});
  for (int scale = 1; scale <= 10; ++scale)
    expect_plain_scores("float_ssim", {{"scale", std::to_string(scale)}}, clip);
}

// Each block has the signs of one basis function, at full range, which gives the largest coefficients.
TEST_P(Classic, TheTransformHoldsItsLargestValues) {
  for (const int depth : {10, 11, 12}) {
    const auto signs = [&](bool positive) {
      return make_picture({14 * 8, 14 * 8, depth, Chroma::k444}, [&](int x, int y, int) {
        const auto basis = [](int at) {
          const int frequency = at / 14;
          return std::cos((at % 14 + 0.5) * frequency * std::numbers::pi / 8);
        };
        return (basis(x) * basis(y) > 0) == positive ? (1 << depth) - 1 : 0;
      });
    };
    expect_plain_scores("psnr_hvs", {}, clip_of(signs(true), signs(false)));
  }
}

class ClassicSetUp : public Classic {};
INSTANTIATE_TEST_SUITE_P(OnCpu, ClassicSetUp, testing::Values("cpu"));

TEST_P(ClassicSetUp, TheAutomaticScaleFollowsTheShorterSide) {
  for (const auto& [side, scale] : {std::pair{383, "1"}, {384, "2"}, {640, "3"}}) {
    const Clip clip = grainy({side + 300, side, 8, Chroma::k400});
    const auto score = [&](const OptionMap& options) {
      return values_of(score_pictures("float_ssim", options, clip.reference, clip.distorted), "float_ssim");
    };
    EXPECT_EQ(score({}), score({{"scale", scale}})) << side;
  }
}

TEST_P(ClassicSetUp, RefusalsNameTheMetricAndItsLimit) {
  EXPECT_EQ(refusal("float_ssim", {11, 11}), "");
  EXPECT_EQ(refusal("float_ssim", {10, 64}), "float_ssim: needs frames of at least 11x11, not 10x64");
  EXPECT_EQ(refusal("float_ssim", {64, 42}, {{"scale", "4"}}),
            "float_ssim: needs frames of at least 11x11 after shrinking by scale=4, not 16x10");
  EXPECT_EQ(refusal("float_ms_ssim", {200, 175}),
            "float_ms_ssim: needs frames of at least 176x176, not 200x175");
  EXPECT_EQ(refusal("float_ansnr", {2, 8}), "float_ansnr: needs frames of at least 3x3, not 2x8");
  EXPECT_EQ(refusal("psnr_hvs", {16, 15}), "psnr_hvs: needs chroma planes of at least 8x8, not 8x7");
  EXPECT_EQ(
      refusal("psnr_hvs", {16, 16, 8, Chroma::k400}),
      "psnr_hvs: needs chroma, but the video is 4:0:0; convert it to 4:2:0 first, or leave this metric out");
  EXPECT_EQ(refusal("psnr_hvs", {16, 16, 16}), "psnr_hvs: is defined up to 12 bits, but the video has 16");
  for (const char* metric : {"ssim", "float_psnr", "float_moment", "null"})
    EXPECT_EQ(refusal(metric, {1, 1, 8, Chroma::k444}), "");
}

}  // namespace
}  // namespace lockstep::test
