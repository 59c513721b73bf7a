// The options, keys and refusals of adm. Expected scores are those of libvmaf 3.2's scalar path.
#include <gmock/gmock.h>

#include "adm/scoring.h"
#include "app/parity/outcome.h"
#include "support/devices.h"

namespace lockstep::adm {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

struct Known {
  OptionMap options;
  std::string suffix;
  std::array<double, 5> values;
};

TEST(Adm, EachOptionGivesLibvmafsScores) {
  const std::array<std::string, 5> names{"adm2", "aim", "adm3", "adm_scale0", "adm_scale3"};
  const std::vector<Known> cases{
      {{}, "", {0.943189954, 0.0602762892, 0.941456832, 1.03200037, 0.88816317}},
      {{{"egl", "1"}}, "_egl_1", {0.850053706, 0.0736724873, 0.888190609, 0.830618358, 0.877915895}},
      {{{"egl", "1.39"}}, "_egl_1.39", {0.918450693, 0.0611770567, 0.928636818, 0.981142669, 0.88816317}},
      {{{"ssz", "1"}}, "_ssz", {0.933362956, 0.0484959703, 0.942433493, 0, 0.88816317}},
      {{{"nw", "0"}, {"dlmw", "0.2"}},
       "_dlmw_0.2_nw_0",
       {0.936241813, 0.0676483375, 0.933129693, 1.05869699, 0.884099746}},
      {{{"min", "0.97"}}, "_min_0.97", {0.943189954, 0.0602762892, 0.97, 1.03200037, 0.88816317}},
      {{{"nvd", "4.74"}}, "_nvd_4.74", {0.943226018, 0.0531647435, 0.945030637, 1.02059239, 0.890890312}},
      {{{"csf", "1"}, {"scf", "0.002893"}, {"scfd", "0.001586"}},
       "_scfd_0.001586_csf_1_scf_0.002893",
       {0.921669677, 0.0467060458, 0.937481816, 1.01021514, 0.887433971}},
      {{{"csf", "2"}, {"nvd", "1.5"}, {"rdh", "2160"}},
       "_csf_2_nvd_1.5_rdh_2160",
       {0.934071824, 0.0544734246, 0.9397992, 1.02594585, 0.887775564}},
      {{{"csf", "3"}, {"nvd", "5"}, {"rdh", "720"}},
       "_csf_3_nvd_5_rdh_720",
       {0.936544864, 0.0522381989, 0.942153332, 1.02346172, 0.888294967}},
      {{{"adm_skip_aim", "true"}}, "", {0.943189954, 0, 0.971594977, 1.03200037, 0.88816317}},
  };
  for (const Known& known : cases) {
    const Scores scores = score("adm", known.options, textured_pair());
    EXPECT_THAT(scores.warnings, IsEmpty()) << known.suffix;
    for (size_t i = 0; i < names.size(); ++i) {
      const std::string key = "integer_" + names[i] + known.suffix;
      // The tolerance allows for C libraries that round powf differently.
      EXPECT_NEAR(scores[key], known.values[i], 5e-7) << key;
    }
  }
}

TEST(Adm, DebugAppendsTheSums) {
  const Scores scores = score("adm", {{"debug", "true"}}, textured_pair());
  EXPECT_THAT(
      scores.keys,
      ElementsAre("integer_adm2", "integer_aim", "integer_adm3", "integer_adm_scale0", "integer_adm_scale1",
                  "integer_adm_scale2", "integer_adm_scale3", "integer_adm", "integer_adm_num",
                  "integer_adm_den", "integer_adm_num_scale0", "integer_adm_den_scale0",
                  "integer_adm_num_scale1", "integer_adm_den_scale1", "integer_adm_num_scale2",
                  "integer_adm_den_scale2", "integer_adm_num_scale3", "integer_adm_den_scale3"));
  EXPECT_EQ(scores["integer_adm"], scores["integer_adm_num"] / scores["integer_adm_den"]);
  EXPECT_EQ(scores["integer_adm_scale2"],
            scores["integer_adm_num_scale2"] / scores["integer_adm_den_scale2"]);
}

TEST(Adm, DepthOnlyShiftsTheSamples) {
  const Scores expected = score("adm", {}, textured_pair());
  for (int depth = 9; depth <= 16; ++depth) {
    EXPECT_EQ(score("adm", {}, textured_pair(96, 72, depth)).values, expected.values) << depth;
  }
}

TEST(Adm, AReferenceWithoutEnergyLosesNothing) {
  const Pair pair = textured_pair();
  const Scores scores = score("adm", {{"nw", "0"}, {"csf", "1"}, {"scf", "0"}, {"scfd", "0"}}, pair);
  EXPECT_EQ(scores[scores.keys[0]], 1);
  EXPECT_EQ(scores[scores.keys[1]], 0);
  EXPECT_EQ(scores[scores.keys[2]], 1);
}

TEST(Adm, OverflowingWeightsWrapAsInLibvmafAndWarn) {
  const Scores scores = score("adm", {{"csf", "1"}}, textured_pair());
  EXPECT_THAT(scores.warnings, ElementsAre(AllOf(HasSubstr("adm_csf_scale=1"), HasSubstr("overflow"))));
  EXPECT_NEAR(scores["integer_adm_scale0_csf_1"], 0.0271510111, 5e-7);
  EXPECT_NEAR(scores["integer_aim_csf_1"], 0.00112192487, 5e-7);

  // These weights fit their words, but their products with strong details do not.
  EXPECT_THAT(score("adm", {{"csf", "1"}, {"scf", "0.01"}, {"scfd", "0.001586"}}, textured_pair()).warnings,
              ElementsAre(HasSubstr("overflow")));
}

TEST(Adm, RefusalsNameTheCause) {
  EXPECT_THAT(refusal("adm", {}, textured_pair(16, 40)), AllOf(HasSubstr("17x17"), HasSubstr("16x40")));
  EXPECT_THAT(refusal("adm", {}, textured_pair(40, 16)), HasSubstr("17x17"));
  EXPECT_EQ(refusal("adm", {}, textured_pair(17, 17)), "");
  EXPECT_THAT(refusal("adm", {{"nvd", "2.9"}}), AllOf(HasSubstr("adm_norm_view_dist"), HasSubstr("3240")));
  EXPECT_THAT(refusal("adm", {{"csf", "2"}, {"nvd", "4"}}),
              AllOf(HasSubstr("no weights"), HasSubstr("(1080, 5)")));
  EXPECT_THAT(refusal("adm", {{"csf", "4"}}), AllOf(HasSubstr("adm_csf_mode"), HasSubstr("0 to 3")));
  EXPECT_THAT(refusal("adm", {{"egl", "0.5"}}),
              AllOf(HasSubstr("adm_enhn_gain_limit"), HasSubstr("1 to 100")));
}

// The clips have full contrast. The weights lie on both sides of what 16-bit lanes hold, and some wrap every
// product.
void expect_plain_sums_for_large_weights(const parity::Unit& unit) {
  const Metric& metric = **std::ranges::find(all_metrics(), "adm", &Metric::name);
  const parity::Clip clip = parity::make_clip(parity::Content::kExtremes, {131, 45, 8, Chroma::k400}, 3);
  for (const char* factor : {"0.0143", "0.0145", "0.0181", "0.0258", "0.03", "1", "50"}) {
    const OptionMap options{{"csf", "1"}, {"scf", factor}, {"scfd", factor}, {"egl", "1.5"}};
    const parity::Outcome expected = parity::score(metric, options, clip, {});
    ASSERT_FALSE(expected.sums.empty());
    EXPECT_TRUE(parity::score(metric, options, clip, unit).sums == expected.sums)
        << unit.name() << ", " << factor;
  }
}

TEST(Adm, SimdWrapsAsThePlainStatement) {
  for (const parity::Unit& unit : parity::simd_units()) expect_plain_sums_for_large_weights(unit);
}

class DeviceAdm : public test::DeviceTest {};
LOCKSTEP_TEST_ON_DEVICES(DeviceAdm);

TEST_P(DeviceAdm, WrapsAsThePlainStatement) { expect_plain_sums_for_large_weights({device()}); }

}  // namespace
}  // namespace lockstep::adm
