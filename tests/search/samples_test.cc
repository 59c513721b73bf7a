// Tests finding scenes, choosing samples, and predicting a whole encode from the samples.
#include "app/search/samples.h"

#include <gmock/gmock.h>

#include <cmath>
#include <random>

#include "app/search/sample_model.h"

namespace lockstep::search {
namespace {

constexpr Levels kLevels{.best = 1, .worst = 51, .fine_step = 0.1, .usual = 26};

std::vector<Complexity> film_of(int scenes) {
  std::mt19937 random(5);  // NOLINT(cert-msc32-c,cert-msc51-cpp): the test must repeat.
  std::vector<Complexity> frames;
  for (int i = 0; i < scenes; ++i) {
    const float texture = 1 + static_cast<float>(random() % 200) / 10;
    const size_t first = frames.size();
    frames.resize(first + 40 + random() % 200, {texture, 2 * texture, static_cast<float>(random() % 8), 1});
    frames[first].change = 40;
  }
  return frames;
}

double vmaf_of(const Complexity& frame, double level) {
  return 100 - (2 + frame.texture / 2) * std::exp((level - 26) * (0.09 + frame.motion / 300));
}

TEST(Scenes, StartAtCutsAndNotAtFlashesOrFastMotion) {
  std::vector<Complexity> frames(200, {.change = 1});
  frames[50].change = frames[60].change = frames[190].change = 30;  // The last two leave too short a scene.
  frames[90].change = frames[91].change = 60;
  for (int i = 120; i < 140; ++i) frames[i].change = 12;
  frames[130].change = 45;
  EXPECT_THAT(find_scenes(frames, 24), testing::ElementsAre(Scene{0, 50}, Scene{50, 130}, Scene{130, 200}));
}

TEST(Samples, StandForAllFramesAndHaveTheLeadInThatMetricsNeed) {
  const std::vector<Complexity> frames = film_of(60);
  const std::vector<Segment> samples = choose_samples(
      frames, [](const Scene& /*part*/) { return 0.0; }, 25, 16);
  ASSERT_EQ(samples.size(), 25);
  double weight = 0;
  for (const Segment& sample : samples) {
    weight += sample.weight;
    EXPECT_EQ(sample.scored.first - sample.encoded.first, std::min<uint64_t>(16, sample.scored.first));
    EXPECT_LE(sample.encoded.end, frames.size());
    EXPECT_EQ(frames[sample.scored.first].texture, frames[sample.scored.end - 1].texture) << "it spans a cut";
  }
  EXPECT_NEAR(weight, 1, 1e-9);
}

TEST(SampleModel, PredictsTheWholeSourceFromAboutOneEncodeOfEachSample) {
  const std::vector<Complexity> frames = film_of(100);
  const std::vector<Segment> samples = choose_samples(
      frames, [](const Scene& /*part*/) { return 0.0; }, 40, 0);
  const auto encode = [&](const Trial& trial) {
    Probe probe{.trial = trial, .bitrate = 1e6 * std::exp2((26 - trial.level) / 6)};
    for (uint64_t i = trial.segment.scored.first; i < trial.segment.scored.end; ++i)
      probe.scores["vmaf"].push_back(vmaf_of(frames[i], trial.level));
    return probe;
  };
  for (const auto& [statistic, limit] :
       {std::pair("", 93.0), {"", 85.0}, {"", 97.0}, {"harmonic_mean", 93.0}, {"p20", 90.0}}) {
    const std::vector<Target> targets{{{.score = "vmaf", .statistic = statistic, .limit = limit}, true}};
    SampleModel model(kLevels, targets, samples);
    size_t probes = 0;
    for (std::vector<Trial> trials = model.next(); !trials.empty(); trials = model.next()) {
      for (const Trial& trial : trials) model.add(encode(trial));
      probes += trials.size();
    }
    const Estimate estimate = model.predict(model.answer());
    const Probe whole = encode({Segment::of({0, frames.size()}), estimate.level});
    EXPECT_NEAR(whole.value(targets[0]), limit, std::min(estimate.uncertainties[0], 0.5)) << statistic;
    EXPECT_NEAR(estimate.bitrate / whole.bitrate, 1, 1e-6);
    EXPECT_LE(probes, 60) << limit;

    model.calibrate(whole);
    EXPECT_NEAR(model.predict(estimate.level).values[0], whole.value(targets[0]), 1e-9);
  }
}

}  // namespace
}  // namespace lockstep::search
