// Takes every metric through every SIMD target, device and thread count, against its plain definition.
// Integer metrics must give identical sums. `vmaf parity` does the same for every option, on fewer clips.
#include <gtest/gtest.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <vector>

#include "app/parity/outcome.h"
#include "app/parity/sweep.h"
#include "equality/guarded_picture.h"
#include "gpu/transfer.h"
#include "support/devices.h"

namespace lockstep {
namespace {

using parity::Clip;
using parity::Content;
using parity::enlarged;
using parity::make_clip;
using parity::Outcome;
using parity::Unit;

constexpr std::array kContents{Content::kScene, Content::kNoise, Content::kExtremes, Content::kFlat,
                               Content::kBorder};

// Metrics with one margin share their clips.
std::map<int, std::vector<const Metric*>> metrics_by_margin() {
  std::map<int, std::vector<const Metric*>> groups;
  for (const Metric* metric : all_metrics()) groups[metric->clip_margin].push_back(metric);
  return groups;
}

Content content_for(int margin, Content usual) {
  return std::ranges::any_of(metrics_by_margin()[margin], &Metric::needs_banding) ? Content::kBands : usual;
}

// Large clips are slow, so a metric with a margin gets only every seventh clip.
std::vector<Clip> make_clips(int margin) {
  std::vector<Clip> made;
  int step = 0;
  const auto add = [&](Content content, const Format& format, int frames) {
    if (step++ % 7 == 0 || margin == 0)
      made.push_back(make_clip(content_for(margin, content), enlarged(format, margin), frames));
  };
  for (int depth = 8; depth <= 16; ++depth) {
    for (const Content content : kContents) {
      add(content, {17 + step * 37 % 131, 17 + step * 23 % 59, depth, Chroma(step % 4)}, 3);
    }
  }
  // The sizes lie around the widths of vectors and tiles, and around the size from which ADM no longer meets
  // an edge.
  const std::vector<std::pair<int, int>> sizes{
      {3, 3},   {4, 9},   {9, 5},    {16, 16},  {17, 17},  {31, 18},  {32, 32},  {33, 33},   {63, 21},
      {64, 64}, {65, 47}, {129, 19}, {240, 41}, {257, 66}, {481, 24}, {19, 300}, {1031, 18}, {563, 547}};
  for (const auto& [width, height] : sizes) {
    for (const int depth : {8, 10}) add(kContents.at(step % 3), {width, height, depth, Chroma::k420}, 2);
  }
  add(Content::kExtremes, {Format::kMaxSide - margin, 17, 16, Chroma::k400}, 2);
  return made;
}

const std::vector<Clip>& clips_for(const Metric& metric) {
  static std::map<int, std::vector<Clip>> by_margin;
  std::vector<Clip>& clips = by_margin[metric.clip_margin];
  if (clips.empty()) clips = make_clips(metric.clip_margin);
  return clips;
}

const Outcome& plain_outcome(const Metric& metric, const Clip& clip) {
  static std::map<std::pair<const Metric*, const Clip*>, Outcome> known;
  const auto [entry, is_new] = known.try_emplace({&metric, &clip});
  if (is_new) entry->second = parity::score(metric, {}, clip, Unit());
  return entry->second;
}

void expect_plain_results(const Unit& unit) {
  for (const Metric* metric : all_metrics()) {
    size_t scored = 0;
    for (const Clip& clip : clips_for(*metric)) {
      const Outcome& expected = plain_outcome(*metric, clip);
      scored += expected.refusal.empty() && expected.values.empty() == metric->outputs.empty() ? 1 : 0;
      EXPECT_EQ(expected.failure, "") << metric->name << ", " << clip.name;
      EXPECT_EQ(parity::compare(*metric, expected, parity::score(*metric, {}, clip, unit)).problem, "")
          << metric->name << " on " << unit.name() << ", " << clip.name;
    }
    // psnr_hvs needs chroma and at most 12 bits, so it takes three clips in five.
    const size_t quarters = metric->name == "psnr_hvs" ? 2 : 3;
    EXPECT_GT(scored, clips_for(*metric).size() * quarters / 4) << metric->name << " refused too many clips";
  }
}

void expect_same_bits(const Metric& metric, const Outcome& expected, const Outcome& actual) {
  ASSERT_EQ(expected.refusal + expected.failure, "");
  ASSERT_EQ(expected.values.empty(), metric.outputs.empty());
  EXPECT_EQ(parity::compare(metric, expected, actual).problem, "");
  EXPECT_TRUE(actual.sums == expected.sums);
}

// Scores every request of `settings` in one plan, against each of `videos`.
std::vector<ScoreTable> score_together(const Metric& metric, const std::vector<OptionMap>& settings,
                                       const std::vector<Clip>& videos, const Unit& unit) {
  Features features;
  for (const OptionMap& options : settings) features.add(metric.name, options);
  const Plan plan(features, videos[0].format(),
                  {.device = unit.device,
                   .distorted = static_cast<int>(videos.size()),
                   .cpumask = simd::cpumask_for(unit.target)});
  std::vector<ScoreTable> tables(videos.size());
  Scorer scorer(plan, tables);
  for (uint32_t frame = 0; frame < videos[0].reference.size(); ++frame) {
    std::vector<Picture> distorted(videos.size());
    std::ranges::transform(videos, distorted.begin(),
                           [&](const Clip& video) { return video.distorted[frame]; });
    scorer.push(frame, videos[0].reference[frame], distorted);
  }
  scorer.flush();
  return tables;
}

// Returns settings that write keys of their own, so that they can be in one plan.
std::vector<OptionMap> settings_with_own_keys(const Metric& metric, const Clip& clip) {
  std::map<std::string, OptionMap> by_suffix;
  for (const parity::OptionTrial& trial : parity::sweep(metric)) {
    for (OptionMap options : trial.settings) {
      options.erase("debug");
      for (const std::string_view name : metric.merged_options) options.erase(std::string(name));
      const Outcome trial_run = parity::score(metric, options, clip, parity::simd_units().back());
      if (trial_run.values.empty() && !metric.outputs.empty()) continue;
      by_suffix.emplace(OptionValues(metric.name, metric.options, options, ignore_warning).key_suffix(),
                        options);
    }
  }
  std::vector<OptionMap> settings;
  settings.reserve(by_suffix.size());
  for (const auto& [suffix, options] : by_suffix) settings.push_back(options);
  return settings;
}

void expect_contains(const Metric& metric, const ScoreTable& whole, const ScoreTable& part) {
  for (const Column& column : part.columns()) {
    const Column* found = whole.find(column.name());
    ASSERT_NE(found, nullptr) << column.name();
    for (auto frame = column.next(0); frame; frame = column.next(*frame + uint64_t{1})) {
      const double wanted = *column.get(*frame);
      const double got = found->get(*frame).value_or(-1e99);
      EXPECT_TRUE(got == wanted || (got != got && wanted != wanted))
          << metric.name << ": " << column.name() << " is " << got << " when shared and " << wanted
          << " alone";
    }
  }
}

// Sharing work between requests and between the videos of a ladder must not change one bit.
void expect_sharing_changes_nothing(const Unit& unit) {
  for (const auto& [margin, metrics] : metrics_by_margin()) {
    for (const int depth : {8, 10}) {
      // The long ladder runs only on small clips.
      if (margin > 0 && depth == 8) continue;
      std::vector<Clip> videos(depth == 8 ? 5 : 2);
      for (unsigned seed = 0; seed < videos.size(); ++seed) {
        videos[seed] = make_clip(content_for(margin, Content::kScene),
                                 enlarged({75, 58, depth, Chroma::k420}, margin), margin > 0 ? 2 : 3, seed);
      }
      for (const Metric* metric : metrics) {
        const std::vector<OptionMap> settings = settings_with_own_keys(*metric, videos[0]);
        const std::vector<ScoreTable> together = score_together(*metric, settings, videos, unit);
        for (size_t i = 0; i < std::max(settings.size(), videos.size()); ++i) {
          const size_t video = i % videos.size();
          expect_contains(*metric, together[video],
                          score_together(*metric, {settings[i % settings.size()]}, {videos[video]}, unit)[0]);
        }
      }
    }
  }
}

class SimdEquality : public testing::TestWithParam<simd::Target> {
 protected:
  void SetUp() override {
    if (std::ranges::count(simd::available_targets(), GetParam()) == 0) {
      GTEST_SKIP() << "this processor or build lacks " << simd::name(GetParam());
    }
  }
  static Unit unit() { return {nullptr, GetParam()}; }
};

INSTANTIATE_TEST_SUITE_P(On, SimdEquality,
                         testing::Values(simd::Target::kNeon, simd::Target::kSse4, simd::Target::kAvx2,
                                         simd::Target::kAvx512, simd::Target::kAvx512Icl),
                         [](const auto& target) {
                           std::string name(simd::name(target.param));
                           std::erase_if(name, [](char letter) { return letter == '-' || letter == ' '; });
                           return name;
                         });

TEST_P(SimdEquality, MatchesThePlainStatement) { expect_plain_results(unit()); }

TEST_P(SimdEquality, SharingChangesNothing) { expect_sharing_changes_nothing(unit()); }

TEST_P(SimdEquality, ReadsNothingOutsideRows) {
  for (const auto& [margin, metrics] : metrics_by_margin()) {
    for (const Format& format :
         {Format{17, 17, 8}, Format{67, 35, 8}, Format{128, 34, 8}, Format{99, 37, 10}}) {
      const Clip clip = make_clip(content_for(margin, Content::kNoise), enlarged(format, margin), 2);
      for (const test::Guard guard : {test::Guard::kBeforeRows, test::Guard::kAfterRows}) {
        Clip guarded = clip;
        for (auto* pictures : {&guarded.reference, &guarded.distorted}) {
          for (Picture& picture : *pictures) picture = test::guarded_copy(picture, guard);
        }
        for (const Metric* metric : metrics) {
          SCOPED_TRACE(std::string(metric->name) + ", " + clip.name);
          expect_same_bits(*metric, parity::score(*metric, {}, clip, unit()),
                           parity::score(*metric, {}, guarded, unit()));
        }
      }
    }
  }
}

// Returns the sums of all frames of a clip, with all metrics of a margin in one plan.
std::vector<std::byte> sums_of_long_clip(const Unit& unit, ScorerSettings settings, bool resident = false) {
  std::vector<std::byte> all;
  settings.on_sums = [&](uint32_t /*index*/, std::span<const std::byte> sums) {
    all.insert(all.end(), sums.begin(), sums.end());
  };
  const auto placed = [&](const Picture& picture) {
    return resident ? gpu::upload(unit.device, picture, 3) : picture;
  };
  for (const auto& [margin, metrics] : metrics_by_margin()) {
    static std::map<int, Clip> by_margin;
    Clip& clip = by_margin[margin];
    if (clip.reference.empty()) {
      clip = make_clip(content_for(margin, Content::kScene), enlarged({83, 50, 8, Chroma::k420}, margin),
                       margin > 0 ? 6 : 23);
    }
    Features features;
    for (const Metric* metric : metrics) features.add(metric->name);
    ScoreTable table;
    Scorer scorer(
        Plan(features, clip.format(), {.device = unit.device, .cpumask = simd::cpumask_for(unit.target)}),
        table, settings);
    for (uint32_t i = 0; i < clip.reference.size(); ++i)
      scorer.push(i, placed(clip.reference[i]), placed(clip.distorted[i]));
    scorer.flush();
  }
  return all;
}

TEST_P(SimdEquality, ThreadsChangeNothing) {
  const std::vector<std::byte> expected = sums_of_long_clip(unit(), {});
  ASSERT_FALSE(expected.empty());
  for (const unsigned threads : {1, 2, 3, 7, 1000000}) {
    EXPECT_TRUE(sums_of_long_clip(unit(), {.threads = threads}) == expected) << threads << " threads";
  }
}

class DeviceEquality : public test::DeviceTest {
 protected:
  Unit unit() const { return {device()}; }
};
LOCKSTEP_TEST_ON_DEVICES(DeviceEquality);

TEST_P(DeviceEquality, MatchesThePlainStatement) { expect_plain_results(unit()); }

TEST_P(DeviceEquality, SharingChangesNothing) { expect_sharing_changes_nothing(unit()); }

TEST_P(DeviceEquality, BatchingAndResidenceChangeNothing) {
  const std::vector<std::byte> expected =
      sums_of_long_clip(unit(), {.frames_per_submission = 1, .submissions_in_flight = 1});
  ASSERT_FALSE(expected.empty());
  for (const auto& [frames, submissions] : {std::pair{1U, 4U}, {3U, 1U}, {4U, 2U}, {11U, 3U}}) {
    const ScorerSettings settings{.frames_per_submission = frames, .submissions_in_flight = submissions};
    EXPECT_TRUE(sums_of_long_clip(unit(), settings) == expected)
        << frames << " frames, " << submissions << " lanes";
  }
  EXPECT_TRUE(sums_of_long_clip(unit(), {}, true) == expected);
}

// A kernel may load the padding of a row, but no score may depend on it.
TEST_P(DeviceEquality, PaddingChangesNothing) {
  for (const auto& [margin, metrics] : metrics_by_margin()) {
    for (const Format& format : {enlarged({35, 33, 8}, margin), enlarged({70, 41, 10}, margin)}) {
      const Clip clip = make_clip(content_for(margin, Content::kScene), format, 2);
      const auto padded_with = [&](int byte) {
        Clip padded = clip;
        const PicturePool pool = gpu::picture_pool(device(), gpu::Memory::kPinned, format, 3);
        for (auto* pictures : {&padded.reference, &padded.distorted}) {
          for (Picture& picture : *pictures) {
            const Picture copy = pool.take();
            std::memset(copy.block()->data(), byte, pool.layout().bytes);
            copy_planes(picture, copy, 3);
            picture = copy;
          }
        }
        return padded;
      };
      for (const Metric* metric : metrics) {
        SCOPED_TRACE(std::string(metric->name) + ", " + clip.name);
        expect_same_bits(*metric, parity::score(*metric, {}, padded_with(0), unit()),
                         parity::score(*metric, {}, padded_with(255), unit()));
      }
    }
  }
}

}  // namespace
}  // namespace lockstep
