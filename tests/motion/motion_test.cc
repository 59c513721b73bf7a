// Flat frames make the motion equal to the step between their greys, so the series can be worked out by hand.
#include <gmock/gmock.h>

#include <algorithm>

#include "app/parity/outcome.h"
#include "support/scoring.h"

namespace lockstep::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

ScoreTable score_greys(const OptionMap& options, const std::vector<int>& greys = {10, 14, 22, 24, 30},
                       std::string_view metric = "motion") {
  std::vector<Picture> frames;
  frames.reserve(greys.size());
  for (const int grey : greys) frames.push_back(flat_picture({9, 7}, grey));
  return score_pictures(metric, options, frames, frames);
}

TEST(Motion, Series) {
  const ScoreTable table = score_greys({{"debug", "true"}});
  EXPECT_THAT(log_names(table), ElementsAre("VMAF_integer_feature_motion_sad_score", "integer_motion",
                                            "integer_motion2", "integer_motion3"));
  EXPECT_THAT(values_of(table, "integer_motion"), ElementsAre(0, 4, 8, 2, 6));
  EXPECT_THAT(values_of(table, "VMAF_integer_feature_motion2_score"), ElementsAre(0, 4, 2, 2, 6));
  EXPECT_THAT(values_of(table, "integer_motion3"), ElementsAre(4, 4, 2, 2, 6));
}

TEST(Motion, FiveFrameWindowWithMovingAverage) {
  const ScoreTable table = score_greys({{"mffw", "true"}, {"mma", "true"}});
  EXPECT_THAT(values_of(table, "VMAF_integer_feature_motion_sad_score_mffw_mma"),
              ElementsAre(0, 0, 12, 10, 8));
  EXPECT_THAT(values_of(table, "integer_motion2_mffw_mma"), ElementsAre(0, 0, 10, 8, 8));
  EXPECT_THAT(values_of(table, "integer_motion3_mffw_mma"), ElementsAre(12, 12, 11, 9, 8));
}

TEST(Motion, WeightLimitAndBlend) {
  const ScoreTable table = score_greys({{"mfw", "2"}, {"mmxv", "10"}, {"mbf", "0.5"}, {"mbo", "4"}});
  EXPECT_THAT(values_of(table, "integer_motion2_mbf_0.5_mbo_4_mfw_2_mmxv_10"), ElementsAre(0, 8, 4, 4, 10));
  EXPECT_THAT(values_of(table, "integer_motion3_mbf_0.5_mbo_4_mfw_2_mmxv_10"), ElementsAre(6, 6, 4, 4, 7));
}

TEST(Motion, ClipsShorterThanTheWindow) {
  EXPECT_THAT(values_of(score_greys({}, {10}), "integer_motion3"), ElementsAre(0));
  EXPECT_THAT(values_of(score_greys({{"mffw", "1"}}, {10, 20}), "integer_motion3_mffw"), ElementsAre(0, 0));
}

TEST(Motion, V2HasTheSameValues) {
  EXPECT_THAT(values_of(score_greys({}, {10, 14, 22}, "motion_v2"), "VMAF_integer_feature_motion2_v2_score"),
              ElementsAre(0, 4, 8));
}

// The last column has the weight 26386 in its own output, 16004 in the next and 3571 in the third, and
// appears in no mirror image. Were the edge repeated, it would count fully.
TEST(Motion, TheBorderDoesNotRepeatTheEdge) {
  const Format format{8, 4};
  const std::vector frames{make_picture(format, [](int x, int, int) { return x == 7 ? 255 : 0; }),
                           flat_picture(format, 0)};
  const ScoreTable table = score_pictures("motion", {}, frames, frames);
  EXPECT_EQ(values_of(table, "integer_motion2").at(1), (26283 + 15941 + 3557) / 256.0 / 8);
}

// The vector code's tiles are 512 wide, so these mirror columns of one tile into the next.
TEST(Motion, IsExactWhereAFrameEndsNearATile) {
  const Metric& motion = **std::ranges::find(all_metrics(), "motion", &Metric::name);
  for (int width = 510; width <= 515; ++width) {
    for (const int depth : {8, 15, 16}) {
      const parity::Clip clip = parity::make_clip(parity::Content::kExtremes, {width, width - 504, depth}, 2);
      const parity::Outcome plain = parity::score(motion, {}, clip, {});
      ASSERT_FALSE(plain.sums.empty());
      for (const parity::Unit& unit : parity::simd_units()) {
        EXPECT_TRUE(parity::score(motion, {}, clip, unit).sums == plain.sums)
            << unit.name() << ", " << clip.name;
      }
    }
  }
}

TEST(Motion, RefusesTinyFrames) {
  const std::vector frames{flat_picture({2, 9}, 0)};
  EXPECT_THAT([&] { score_pictures("motion", {}, frames, frames); },
              testing::ThrowsMessage<Error>(HasSubstr("motion: needs frames of at least 3x3")));
}

}  // namespace
}  // namespace lockstep::test
