// The scores, keys and refusals of `float_vif`.
#include <gmock/gmock.h>

#include "vif/pattern.h"

namespace lockstep::test {
namespace {

using testing::HasSubstr;

std::vector<double> scores_with(const OptionMap& options) { return values_of(score("float_vif", options)); }

std::string refusal_of(const OptionMap& options, const Format& format = kPatternFormat) {
  return score("float_vif", options, pattern_clip(format)).refusal;
}

TEST(FloatVif, GivesLibvmafsScores) {
  EXPECT_THAT(scores_with({}), prints_as({0.873874, 1.050594, 1.064362, 1.053801}));
  EXPECT_THAT(values_of(score("float_vif", {}, pattern_clip({91, 70, 10}))),
              prints_as({0.873785, 1.050595, 1.064362, 1.053802}));
  EXPECT_THAT(scores_with({{"egl", "1"}}), prints_as({0.844763, 0.965992, 0.979326, 0.999633}));
}

TEST(FloatVif, ScalesItsFiltersByTheValueAsGiven) {
  EXPECT_THAT(scores_with({{"ks", "0.5"}}), prints_as({0.891953, 1.011835, 1.044826, 1.056202}));
  EXPECT_THAT(scores_with({{"ks", "1.0005"}}), prints_as({0.869833, 1.058138, 1.070555, 1.044322}));
  EXPECT_THAT(scores_with({{"ks", "3.7113"}}), prints_as({0.785998, 0.999942, 0.999962, 0.999963}));
}

TEST(FloatVif, TakesAnyNoiseDownToNone) {
  EXPECT_THAT(scores_with({{"snsq", "0.3"}}), prints_as({0.768584, 0.968335, 0.994934, 1.040887}));
  EXPECT_THAT(scores_with({{"snsq", "0"}}), prints_as({0.081137, 0.061545, 0.054465, 0.042958}));
}

TEST(FloatVif, PrescalesByEachMethod) {
  EXPECT_THAT(scores_with({{"ps", "0.7"}}), prints_as({0.865257, 1.07005, 1.104289, 1.07348}));
  EXPECT_THAT(scores_with({{"ps", "1.3"}, {"pm", "bilinear"}}),
              prints_as({0.929982, 1.031797, 1.061798, 1.075108}));
  EXPECT_THAT(scores_with({{"ps", "1.3"}, {"pm", "bicubic"}}),
              prints_as({0.902031, 1.027807, 1.061938, 1.074933}));
  EXPECT_THAT(scores_with({{"ps", "1.3"}, {"pm", "lanczos4"}}),
              prints_as({0.893022, 1.02872, 1.062125, 1.075074}));
}

TEST(FloatVif, RaisesScoresToTheirLeast) {
  EXPECT_THAT(scores_with({{"egl", "1"}, {"s1miv", "0.5"}, {"s2miv", "0.99"}, {"s3miv", "1"}}),
              prints_as({0.844763, 0.965992, 0.99, 1}));
}

TEST(FloatVif, NamesItsOptionsInKeys) {
  const OptionMap options{{"vif_skip_scale0", "true"}, {"pm", "bilinear"}, {"ps", "0.5"}, {"ks", "1.5"}};
  EXPECT_EQ(keys_of(score("float_vif", options)).at(2), "vif_scale2_ks_1.5_ps_0.5_pm_bilinear_ssclz");
}

TEST(FloatVif, RefusesWhatItCannotScore) {
  EXPECT_THAT(refusal_of({{"ks", "0.9"}}), HasSubstr("one of 0.44444, 0.5, 0.66667"));
  EXPECT_THAT(refusal_of({{"pm", "spline"}}), HasSubstr("lanczos4"));
  EXPECT_EQ(refusal_of({}, {16, 16}), "");
  EXPECT_THAT(refusal_of({}, {16, 15}), HasSubstr("at least 16x16, not 16x15"));
  EXPECT_EQ(refusal_of({{"ks", "3.7113"}}, {56, 56}), "");
  EXPECT_THAT(refusal_of({{"ks", "3.7113"}}, {55, 56}), HasSubstr("at least 56x56, not 55x56"));
  EXPECT_THAT(refusal_of({{"ps", "0.2"}}), HasSubstr("at least 16x16 after vif_prescale, not 18x14"));
  EXPECT_THAT(refusal_of({{"ps", "4"}, {"pm", "lanczos4"}}, {4, 9}), HasSubstr("at least 5x5"));
  EXPECT_THAT(refusal_of({{"ps", "4"}}, {4100, 4100, 8, Chroma::k400}),
              HasSubstr("16400x16400, but the limit is"));
}

}  // namespace
}  // namespace lockstep::test
