// ssimulacra2, butteraugli and cvvdp against NumPy programs that were written apart from them, and that give
// their references' digits.
#include <gmock/gmock.h>

#include "app/parity/outcome.h"
#include "engine/request.h"
#include "perceptual/patterns.h"
#include "support/devices.h"
#include "support/scoring.h"

namespace lockstep::test {
namespace {

using testing::HasSubstr;

struct Recorded {
  const char* metric;
  OptionMap options;
  Format format;
  int frames;
  // `last_values` holds the values of the last frame, and then the aggregate.
  std::vector<double> last_values;
};

std::vector<Recorded> recorded_cases() {
  return {
      {"ssimulacra2", {}, {230, 226, 8, Chroma::k420}, 1, {71.5152163}},
      {"ssimulacra2", {{"yuv_matrix", "1"}}, {113, 131, 10, Chroma::k420}, 1, {70.7585250}},
      {"ssimulacra2", {{"transfer", "bt1886"}}, {67, 40, 10, Chroma::k422}, 1, {50.6278735}},
      {"ssimulacra2", {{"yuv_matrix", "2"}}, {33, 17, 16, Chroma::k444}, 1, {88.4233140}},
      {"ssimulacra2", {{"yuv_matrix", "3"}}, {8, 8, 12, Chroma::k420}, 1, {93.7359121}},
      {"ssimulacra2", {{"direct", "true"}}, {131, 117, 8, Chroma::k420}, 1, {70.9782427}},
      {"ssimulacra2", {{"direct", "true"}, {"yuv_matrix", "3"}}, {15, 29, 10, Chroma::k444}, 1, {88.2618664}},
      {"butteraugli", {}, {261, 171, 8, Chroma::k420}, 1, {4.1983318, 2.4681876}},
      {"butteraugli",
       {{"intensity_target", "203"}, {"transfer", "bt1886"}},
       {67, 40, 10, Chroma::k422},
       1,
       {5.4150602, 3.7920856}},
      {"butteraugli", {{"yuv_matrix", "3"}}, {15, 15, 16, Chroma::k444}, 1, {2.7579797, 1.9433744}},
      {"butteraugli", {{"yuv_matrix", "2"}}, {14, 41, 12, Chroma::k420}, 1, {2.9820719, 2.2714421}},
      {"cvvdp", {{"frame_rate", "25"}}, {131, 70, 8, Chroma::k420}, 11, {9.7073668, 9.7114476}},
      {"cvvdp",
       {{"frame_rate", "25"}, {"display", "standard_fhd"}},
       {66, 51, 10, Chroma::k420},
       1,
       {9.7900058, 9.7900058}},
      {"cvvdp",
       {{"frame_rate", "59.94"}, {"display", "standard_hdr_pq"}},
       {67, 40, 10, Chroma::k422},
       4,
       {9.5474911, 9.5501914}},
      {"cvvdp",
       {{"frame_rate", "50"}, {"display", "standard_hdr_hlg"}},
       {40, 33, 12, Chroma::k444},
       3,
       {9.5046796, 9.4997808}},
      {"cvvdp",
       {{"frame_rate", "8"},
        {"ppd", "3"},
        {"peak", "80"},
        {"contrast", "300"},
        {"ambient", "0"},
        {"matrix", "bt2020"}},
       {48, 48, 8, Chroma::k420},
       5,
       {9.3307211, 8.8939675}},
      {"cvvdp",
       {{"frame_rate", "120"}, {"display", "standard_phone"}},
       {4, 5, 16, Chroma::k420},
       2,
       {9.9068538, 9.9122019}},
  };
}

void expect_recorded_scores(const parity::Unit& unit) {
  for (const auto& [metric, options, format, frames, expected] : recorded_cases()) {
    SCOPED_TRACE(std::string(metric) + " at " + format.describe() + " on " + unit.name());
    const parity::Outcome outcome =
        parity::score(*find_metric(metric), options, noisy_clip(format, frames), unit);
    ASSERT_EQ(outcome.refusal + outcome.failure, "");
    ASSERT_GE(outcome.values.size(), expected.size());
    const double tolerance = options.contains("direct") || metric == std::string("butteraugli") ? 1e-4 : 2e-5;
    for (size_t i = 0; i < expected.size(); ++i)
      EXPECT_NEAR(outcome.values[outcome.values.size() - expected.size() + i].value, expected[i], tolerance);
  }
}

TEST(Perceptual, RecordedScoresOnTheCpu) {
  expect_recorded_scores({});
  for (const parity::Unit& unit : parity::simd_units()) expect_recorded_scores(unit);
}

void expect_best_scores(const parity::Unit& unit) {
  parity::Clip clip = parity::make_clip(parity::Content::kScene, {150, 117, 10}, 3);
  clip.distorted = clip.reference;
  const std::vector<std::tuple<const char*, OptionMap, double>> cases{
      {"ssimulacra2", {}, 100},
      {"ssimulacra2", {{"direct", "true"}}, 100},
      {"butteraugli", {}, 0},
      {"cvvdp", {}, 10}};
  for (const auto& [metric, options, best] : cases) {
    EXPECT_THAT(parity::score(*find_metric(metric), options, clip, unit).values,
                testing::AllOf(testing::Not(testing::IsEmpty()),
                               testing::Each(testing::Field(&parity::Value::value, best))))
        << metric << " on " << unit.name();
  }
}

TEST(Perceptual, EqualVideosGiveExactlyTheBestScore) {
  expect_best_scores({});
  for (const parity::Unit& unit : parity::simd_units()) expect_best_scores(unit);
}

class PerceptualOnDevice : public DeviceTest {};
LOCKSTEP_TEST_ON_DEVICES(PerceptualOnDevice);

TEST_P(PerceptualOnDevice, RecordedScores) { expect_recorded_scores({device()}); }
TEST_P(PerceptualOnDevice, EqualVideosGiveExactlyTheBestScore) { expect_best_scores({device()}); }

TEST(Perceptual, WithoutOddChromaTheSamplesBeforeItAreRepeated) {
  const Format format{37, 21};
  const auto variants_of = [&](int noise) {
    const Picture whole = moving_pattern(format, 1, noise).front();
    const Picture repeated = moving_pattern(format, 1, noise).front();
    for (const int plane : {1, 2}) {
      const Grid<int> kept = samples_of<int>(whole, plane);
      const auto sample_at = [&](int x, int y) {
        return kept(std::min(x, kept.width() - 1), std::min(y, kept.height() - 1));
      };
      store_samples({whole.width(plane), whole.height(plane), sample_at}, repeated, plane);
    }
    return std::array{whole, whole.with_odd_chroma(false), repeated};
  };
  const auto references = variants_of(1);
  const auto distorted = variants_of(9);
  for (const std::string metric : {"ssimulacra2", "butteraugli", "cvvdp", "ciede"}) {
    if (find_metric(metric) == nullptr) continue;
    const auto score = [&](size_t variant) {
      const ScoreTable table = score_pictures(metric, {}, {references.at(variant)}, {distorted.at(variant)});
      return values_of(table, log_names(table).back());
    };
    EXPECT_EQ(score(1), score(2)) << metric;
    EXPECT_EQ(score(0) == score(1), metric == "ciede") << metric;
  }
}

TEST(Perceptual, UnfitFramesAndDisplaysAreRefusedAtSetUp) {
  const auto expect_refusal = [](const char* metric, const Format& format, const std::string& message,
                                 const OptionMap& options = {}) {
    const auto set_up = [&] {
      Features features;
      features.add(metric, options);
      return Plan(features, format);
    };
    EXPECT_THAT(set_up, testing::ThrowsMessage<Error>(HasSubstr(metric + (": " + message))));
  };
  for (const char* metric : {"ssimulacra2", "butteraugli", "cvvdp"})
    expect_refusal(metric, {16, 16, 8, Chroma::k400}, "needs chroma, but the video is 4:0:0");
  expect_refusal("ssimulacra2", {16, 7}, "needs frames of at least 8x8, not 16x7");
  expect_refusal("butteraugli", {7, 16}, "needs frames of at least 8x8, not 7x16");
  expect_refusal("cvvdp", {16, 3}, "needs frames of at least 4x4, not 16x3");
  expect_refusal("cvvdp", {16, 16}, "HLG's gamma", {{"display", "standard_hdr_hlg"}, {"ambient", "0"}});
  expect_refusal("cvvdp", {16, 16}, "option ppd must be 1 to 200", {{"ppd", "-1"}});
}

}  // namespace
}  // namespace lockstep::test
