// The scores, keys and refusals of `vif`.
#include <gmock/gmock.h>

#include "support/scoring.h"
#include "vif/pattern.h"

namespace lockstep::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(Vif, GivesLibvmafsScoresAtEveryDepth) {
  const auto at_depth = [](int depth) { return values_of(score("vif", {}, pattern_clip({91, 70, depth}))); };
  EXPECT_THAT(at_depth(8), prints_as({0.873779, 1.049578, 1.063383, 1.048716}));
  EXPECT_THAT(at_depth(10), prints_as({0.873772, 1.050139, 1.064393, 1.050654}));
  EXPECT_THAT(at_depth(16), prints_as({0.873821, 1.049276, 1.063691, 1.057417}));
}

TEST(Vif, LimitsTheGain) {
  EXPECT_THAT(values_of(score("vif", {{"egl", "1"}})), prints_as({0.844669, 0.964361, 0.977056, 0.996297}));
  const parity::Outcome fractional = score("vif", {{"vif_enhn_gain_limit", "1.1"}});
  EXPECT_THAT(values_of(fractional), prints_as({0.858176, 1.004477, 1.01651, 1.018977}));
  EXPECT_EQ(keys_of(fractional).at(3), "integer_vif_scale3_egl_1.1");
}

TEST(Vif, LeavesASkippedScaleOutOfTheTotals) {
  const parity::Outcome outcome = score("vif", {{"debug", "true"}, {"vif_skip_scale0", "true"}});
  EXPECT_THAT(
      keys_of(outcome),
      ElementsAre("integer_vif_scale0_ssclz", "integer_vif_scale1_ssclz", "integer_vif_scale2_ssclz",
                  "integer_vif_scale3_ssclz", "integer_vif_ssclz", "integer_vif_num_ssclz",
                  "integer_vif_den_ssclz", "integer_vif_num_scale0_ssclz", "integer_vif_den_scale0_ssclz",
                  "integer_vif_num_scale1_ssclz", "integer_vif_den_scale1_ssclz",
                  "integer_vif_num_scale2_ssclz", "integer_vif_den_scale2_ssclz",
                  "integer_vif_num_scale3_ssclz", "integer_vif_den_scale3_ssclz"));
  EXPECT_THAT(values_of(outcome),
              prints_as({0, 1.049578, 1.063383, 1.048716, 1.05123, 5215.857353, 4961.669434, 0, -1,
                         4461.439453, 4250.699219, 638.882446, 600.801758, 115.535454, 110.168457}));
}

TEST(Vif, ScoresEachChromaPlaneAtEveryScale) {
  const parity::Outcome outcome = score("vif", {{"enable_chroma", "true"}, {"ssclz", "true"}});
  ASSERT_EQ(outcome.values.size(), 12);
  EXPECT_EQ(keys_of(outcome)[4], "integer_vif_scale0_cb_enable_chroma_ssclz");
  EXPECT_EQ(keys_of(outcome)[11], "integer_vif_scale3_cr_enable_chroma_ssclz");

  parity::Clip swapped = pattern_clip();
  std::swap(swapped.reference, swapped.distorted);
  const std::vector<double> values = values_of(outcome);
  EXPECT_THAT(std::vector(values.begin() + 4, values.begin() + 8), prints_as(values_of(score("vif", {}))));
  EXPECT_THAT(std::vector(values.begin() + 8, values.end()), prints_as(values_of(score("vif", {}, swapped))));
}

TEST(Vif, DropsTheChromaOptionWithoutChroma) {
  EXPECT_THAT(
      keys_of(score("vif", {{"enable_chroma", "true"}}, pattern_clip({91, 70, 8, Chroma::k400}))),
      ElementsAre("integer_vif_scale0", "integer_vif_scale1", "integer_vif_scale2", "integer_vif_scale3"));
}

// The vector code skips work in flat tiles, and makes up for it where a textured one follows.
TEST(Vif, IsExactOnIslandsOfTexture) {
  for (const int depth : {8, 10}) {
    const auto islands = [&](bool distorted) {
      return make_picture({900, 72, depth}, [&](int x, int y, int) {
        return (x + y / 24 * 107) % 389 < 50 ? pattern_sample(x, y + 20, depth, distorted)
                                             : 100 << (depth - 8);
      });
    };
    const parity::Clip clip{"islands", {islands(false)}, {islands(true)}};
    const parity::Outcome plain = score("vif", {}, clip);
    ASSERT_FALSE(plain.sums.empty());
    for (const parity::Unit& unit : parity::simd_units()) {
      EXPECT_TRUE(score("vif", {}, clip, unit).sums == plain.sums) << unit.name() << ", " << depth << " bits";
    }
  }
}

TEST(Vif, RefusesPlanesUnder16By16) {
  EXPECT_EQ(score("vif", {}, pattern_clip({16, 16})).values.size(), 4);
  EXPECT_THAT(score("vif", {}, pattern_clip({15, 40})).refusal, HasSubstr("at least 16x16, not 15x40"));
  EXPECT_THAT(score("vif", {{"enable_chroma", "true"}}, pattern_clip({40, 31})).refusal,
              HasSubstr("chroma planes of at least 16x16, not 20x15"));
}

}  // namespace
}  // namespace lockstep::test
