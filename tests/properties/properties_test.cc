// Random sizes, depths, options, threads and chunk cuts against the plain definition. --gtest_random_seed=N
// draws other cases.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "app/parity/outcome.h"
#include "app/parity/sweep.h"
#include "support/devices.h"

namespace lockstep {
namespace {

using parity::Clip;
using parity::Content;
using parity::Outcome;
using parity::Unit;

class Dice {
 public:
  int between(int least, int most) { return std::uniform_int_distribution(least, most)(random_); }

  template <class List>
  const auto& one_of(const List& list) {
    return list.at(between(0, static_cast<int>(list.size()) - 1));
  }

 private:
  std::mt19937 random_{static_cast<unsigned>(GTEST_FLAG_GET(random_seed))};
};

Clip random_clip(const Metric& metric, Dice& dice) {
  static constexpr std::array kContents{Content::kScene, Content::kNoise, Content::kExtremes, Content::kFlat,
                                        Content::kBorder};
  const Format format{dice.between(17, 300), dice.between(17, 90), std::max(8, dice.between(3, 16)),
                      static_cast<Chroma>(dice.between(0, 3))};
  return parity::make_clip(metric.needs_banding ? Content::kBands : dice.one_of(kContents),
                           parity::enlarged(format, metric.clip_margin),
                           metric.every_frame ? dice.between(1, 8) : 2, dice.between(0, 1000));
}

OptionMap random_options(const Metric& metric, Dice& dice) {
  const std::vector<parity::OptionTrial> trials = parity::sweep(metric);
  OptionMap options;
  for (int count = dice.between(0, 3); count > 0; --count) {
    const parity::OptionTrial& trial = dice.one_of(trials);
    if (!trial.settings.empty()) options.merge(OptionMap(dice.one_of(trial.settings)));
  }
  std::erase_if(options, [](const auto& option) { return option.first.ends_with("_path"); });
  return options;
}

ScorerSettings random_settings(Dice& dice) {
  return {.threads = static_cast<unsigned>(dice.between(0, 5)),
          .frames_per_submission = static_cast<unsigned>(dice.between(0, 3)),
          .submissions_in_flight = static_cast<unsigned>(dice.between(0, 3))};
}

std::vector<std::byte> sums_in_random_chunks(const Plan& plan, const Clip& clip, Dice& dice) {
  std::vector<std::byte> all;
  const int frames = static_cast<int>(clip.reference.size());
  for (int first = 0; first < frames;) {
    const int end = dice.between(first + 1, frames);
    ScorerSettings settings = random_settings(dice);
    settings.chunk_start = first;
    settings.on_sums = [&](uint32_t /*index*/, std::span<const std::byte> sums) {
      all.insert(all.end(), sums.begin(), sums.end());
    };
    Scorer scorer(plan, std::span<ScoreTable>(), settings);
    for (int frame = std::max(0, first - plan.lead_in()); frame < end; ++frame) {
      scorer.push(frame, clip.reference[frame], clip.distorted[frame]);
    }
    scorer.flush();
    first = end;
  }
  return all;
}

// Returns whether the case was scored. A case that is refused must be refused alike by every unit.
bool check_random_case(const Metric& metric, const Unit& unit, Dice& dice) {
  const Clip clip = random_clip(metric, dice);
  const OptionMap options = random_options(metric, dice);
  SCOPED_TRACE(
      fmt::format("{}:{} on {}, {}", metric.name, parity::describe(options), unit.name(), clip.name));
  const Outcome plain = parity::score(metric, options, clip, Unit());
  const Outcome fast = parity::score(metric, options, clip, unit, random_settings(dice));
  EXPECT_EQ(parity::compare(metric, plain, fast).problem, "");
  if (!fast.refusal.empty() || !fast.failure.empty()) return false;

  Features features;
  features.add(metric.name, options);
  const Plan plan(features, clip.format(),
                  {.device = unit.device, .cpumask = simd::cpumask_for(unit.target)});
  EXPECT_TRUE(sums_in_random_chunks(plan, clip, dice) == fast.sums) << "chunks give other sums";
  return true;
}

void check_random_cases(const std::vector<Unit>& units, size_t cases_per_metric) {
  Dice dice;
  size_t scored = 0;
  for (const Metric* metric : all_metrics()) {
    for (size_t i = 0; i < cases_per_metric; ++i)
      scored += check_random_case(*metric, dice.one_of(units), dice) ? 1 : 0;
  }
  EXPECT_GT(scored, all_metrics().size() * cases_per_metric / 2);
}

TEST(Properties, HoldOnTheCpu) { check_random_cases(parity::simd_units(), 12); }

using DeviceProperties = test::DeviceTest;
LOCKSTEP_TEST_ON_DEVICES(DeviceProperties);

TEST_P(DeviceProperties, Hold) { check_random_cases({{.device = device()}}, 2); }

}  // namespace
}  // namespace lockstep
