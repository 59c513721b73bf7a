// Without smoothing, the motion of flat frames is exactly the step between their greys.
#include <gmock/gmock.h>

#include "support/scoring.h"

namespace lockstep::test {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;

ScoreTable score_greys(const OptionMap& options, const Format& format = {9, 7}) {
  std::vector<Picture> frames;
  for (const int grey : {10, 14, 22, 24}) frames.push_back(flat_picture(format, grey << (format.depth - 8)));
  return score_pictures("float_motion", options, frames, frames);
}

TEST(FloatMotion, Series) {
  const ScoreTable table = score_greys({{"mfs", "1"}}, {9, 7, 11});
  EXPECT_THAT(log_names(table), ElementsAre("motion2_mfs_1", "motion_mfs_1", "motion3_mfs_1"));
  EXPECT_THAT(values_of(table, "motion_mfs_1"), ElementsAre(0, 4, 8, 2));
  EXPECT_THAT(values_of(table, "motion2_mfs_1"), ElementsAre(0, 4, 2, 2));
  EXPECT_THAT(values_of(table, "motion3_mfs_1"), ElementsAre(4, 4, 2, 2));
}

TEST(FloatMotion, BlendsBeforeItLimits) {
  const ScoreTable table = score_greys({{"mfs", "1"}, {"mmxv", "3"}, {"mbf", "0.5"}, {"mbo", "0"}});
  EXPECT_THAT(values_of(table, "motion3_mbf_0.5_mbo_0_mfs_1_mmxv_3"), ElementsAre(2, 2, 1, 1));
}

TEST(FloatMotion, AddsPlanesAndHalvedPlanes) {
  EXPECT_THAT(values_of(score_greys({{"mau", "1"}, {"mdc", "1"}}), "motion_mdc_mau").at(1),
              DoubleNear(24, 1e-4));
}

TEST(FloatMotion, ChromaMustExist) {
  EXPECT_THAT(
      [] {
        score_greys({{"mau", "1"}}, {9, 7, 8, Chroma::k400});
      },
      testing::ThrowsMessage<Error>(HasSubstr("float_motion: needs chroma")));
}

}  // namespace
}  // namespace lockstep::test
