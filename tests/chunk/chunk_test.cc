// Compares merged chunks with a single run, for every metric. tests/reports/merge_test.py tests the command.
#include <gmock/gmock.h>

#include <algorithm>
#include <random>

#include "app/chunk/count.h"
#include "app/chunk/digests.h"
#include "app/chunk/json.h"
#include "app/chunk/merge.h"
#include "app/chunk/recorder.h"
#include "app/chunk/snapshot.h"
#include "app/parity/fixtures.h"
#include "app/parity/sweep.h"
#include "core/fail.h"
#include "metrics/metric.h"
#include "model/support.h"
#include "support/devices.h"

namespace lockstep::chunk {
namespace {

using testing::HasSubstr;

constexpr uint32_t kFrames = 8;
using Cuts = std::vector<uint32_t>;

std::string y4m_of(const std::vector<Picture>& pictures) {
  const Format& format = pictures.front().format();
  std::string bytes = fmt::format("YUV4MPEG2 W{} H{} F25:1 Ip C420\n", format.width, format.height);
  for (const Picture& picture : pictures) {
    bytes += "FRAME\n";
    for (int plane = 0; plane < 3; ++plane) {
      for (int y = 0; y < format.plane_height(plane); ++y)
        bytes.append(picture.plane(plane).row<char>(y), format.plane_width(plane));
    }
  }
  return bytes;
}

// All tests share one pair of videos for each size.
job::Settings videos(int side) {
  static const ScratchFolder folder;
  const std::string reference = fmt::format("ref{}.y4m", side);
  const std::string distorted = fmt::format("dis{}.y4m", side);
  if (!std::filesystem::exists(folder.path(reference))) {
    const parity::Clip clip = parity::make_clip(parity::Content::kScene, {side, side}, kFrames);
    folder.write(reference, y4m_of(clip.reference));
    folder.write(distorted, y4m_of(clip.distorted));
  }
  return {.input = {.reference = folder.path(reference), .distorted = {folder.path(distorted)}},
          .threads = 2};
}

// Uses the smallest videos that the metric accepts with these options. Returns nothing if it accepts none.
std::optional<job::Settings> job_for(const Metric& metric, const OptionMap& options = {}) {
  for (const int side : {48, 256}) {
    job::Settings settings = videos(side + metric.clip_margin / 2 * 2);
    settings.features = {{std::string(metric.name), options}};
    if (error_of([&] { job::Job check(settings); }) == "(no error)") return settings;
  }
  return std::nullopt;
}

std::string log_of(const job::Rendition& rendition, unsigned subsample) {
  char* text = nullptr;
  size_t size = 0;
  std::FILE* file = open_memstream(&text, &size);
  write_log(file, rendition.table,
            {.precision = Precision::parse("max"), .pooled = {0, rendition.frames - 1, subsample}});
  std::fclose(file);
  const std::unique_ptr<char, decltype(&std::free)> owner(text, std::free);
  return {text, size};
}

Part part_of(const job::Settings& settings, const Range& range, const DeviceHandle& device = nullptr) {
  job::Hooks hooks;
  hooks.select_device = [&](const auto&... /*needs*/) { return device; };
  const std::string name = fmt::format("part{}", range.first);
  return {name, decode(encode(Recorder(settings, range, hooks).run()), name)};
}

// Every other chunk is made on the device, if there is one.
void expect_merge_equals_run(const job::Settings& settings, const std::vector<Cuts>& trials,
                             const DeviceHandle& device = nullptr) {
  job::Job whole(settings);
  whole.run();
  ASSERT_EQ(whole.renditions().front().frames, kFrames);
  for (const Cuts& cuts : trials) {
    std::vector<Part> parts;
    for (size_t i = cuts.size() + 1; i-- > 0;) {
      const Range range{i > 0 ? cuts[i - 1] : 0, i < cuts.size() ? cuts[i] : kFrames};
      parts.push_back(part_of(settings, range, i % 2 == 1 ? device : nullptr));
    }
    EXPECT_EQ(log_of(Merge(parts).renditions().front(), settings.subsample),
              log_of(whole.renditions().front(), settings.subsample))
        << "cut at " << testing::PrintToString(cuts) << ", subsampled by " << settings.subsample;
  }
}

const Cuts kEverywhere{1, 2, 3, 4, 5, 6, 7};

// Each --gtest_random_seed draws a different sample.
Cuts random_cuts() {
  static std::mt19937 random(GTEST_FLAG_GET(random_seed));
  Cuts cuts;
  std::ranges::sample(kEverywhere, std::back_inserter(cuts), static_cast<int>(1 + random() % 3), random);
  return cuts;
}

TEST(Chunks, EveryMetricMergesExactly) {
  for (const Metric* metric : all_metrics()) {
    SCOPED_TRACE(metric->name);
    std::optional<job::Settings> settings = job_for(*metric);
    ASSERT_TRUE(settings);
    for (const unsigned subsample : {1, 3}) {
      settings->subsample = subsample;
      expect_merge_equals_run(*settings, {kEverywhere, random_cuts(), {}});
    }
  }
}

// The options include the five-frame window and APSNR.
TEST(Chunks, EveryOptionMergesExactly) {
  for (const Metric* metric : all_metrics()) {
    for (const parity::OptionTrial& trial : parity::sweep(*metric)) {
      if (trial.spec == nullptr || trial.settings.empty()) continue;
      SCOPED_TRACE(fmt::format("{}:{}", metric->name, parity::describe(trial.settings.back())));
      const std::optional<job::Settings> settings = job_for(*metric, trial.settings.back());
      if (settings && trial.name.ends_with("_path")) {
        EXPECT_THAT(error_of([&] { Recorder recorder(*settings, {}); }), HasSubstr("writes files"));
      } else if (settings) {
        expect_merge_equals_run(*settings, {metric->every_frame ? kEverywhere : random_cuts()});
      }
    }
  }
}

using ChunksOnDevice = test::DeviceTest;

TEST_P(ChunksOnDevice, MergeWithTheCpusForIntegerMetrics) {
  for (const Metric* metric : all_metrics()) {
    SCOPED_TRACE(metric->name);
    if (metric->tolerance == 0) expect_merge_equals_run(job_for(*metric).value(), {{3}}, device());
  }
}

LOCKSTEP_TEST_ON_DEVICES(ChunksOnDevice);

job::Settings any_job() { return job_for(*all_metrics().front()).value(); }

TEST(Chunks, FramesAreCountedWhateverTheFileSizeSuggests) {
  const ScratchFolder folder;
  const auto video = [&](const std::string& name, int frames, const std::string& marker) {
    std::string bytes = "YUV4MPEG2 W4 H4 F25:1 Ip C420\n";
    for (int i = 0; i < frames; ++i) bytes += marker + std::string(24, 'a');
    return folder.write(name, bytes);
  };
  const std::string long_marker = fmt::format("FRAME X{:0>90}\n", "");
  job::Settings settings{
      .input = {.reference = video("ref", 100, long_marker),
                .distorted = {video("short", 40, "FRAME\n"), video("long", 70, long_marker)}}};
  EXPECT_EQ(count_frames(settings), 70);
  settings.input.skip_distorted.frames = 5;
  EXPECT_EQ(count_frames(settings), 65);
  settings.input.limit.frames = 50;
  EXPECT_EQ(count_frames(settings), 50);
}

TEST(Chunks, AClipIsDividedEvenlyUnlessItCannotBeSought) {
  job::Settings settings = any_job();
  const auto ranges = [&](uint32_t frames) {
    std::string text;
    for (const Range& range : divide(settings, frames))
      text += fmt::format("{}:{} ", range.first, range.end ? fmt::to_string(*range.end) : "");
    return text;
  };
  EXPECT_EQ(ranges(1), "0:1 1:2 2:3 3:4 4:5 5:6 6:7 7: ");
  EXPECT_EQ(ranges(3), "0:2 2:5 5: ");
  EXPECT_EQ(ranges(5), "0:4 4: ");
  EXPECT_EQ(ranges(6), "0: ");
  EXPECT_EQ(ranges(UINT32_MAX), "0: ");
  EXPECT_THAT(error_of([&] { ranges(0); }), HasSubstr("at least one frame"));
  settings.input.align = true;
  EXPECT_EQ(ranges(3), "0: ");
}

TEST(Chunks, AnyDamageIsFound) {
  const std::string bytes = encode(part_of(any_job(), {0, 1}).chunk);
  for (size_t at = 0; at < bytes.size(); ++at) {
    std::string flipped = bytes;
    flipped[at] ^= 1 << at % 8;
    for (const std::string& damaged : {flipped, bytes.substr(0, at)}) {
      ASSERT_THAT(error_of([&] { decode(damaged, "part"); }),
                  testing::ContainsRegex("^\"part\" is (damaged|no chunk|empty)"))
          << at;
    }
  }
}

TEST(Chunks, LaterFormatsAreRefused) {
  const auto error_decoding = [](const std::string& start) {
    return error_of([&] { decode(start + digest_of(start), "part"); });
  };
  EXPECT_THAT(error_decoding("lockstep chunk 99\n"),
              HasSubstr("\"part\" has another version of the chunk format"));
  EXPECT_THAT(error_decoding("lockstep chunk 2\n\xA0"), HasSubstr("\"part\" is not a valid chunk"));
  EXPECT_THAT(error_decoding("lockstep chunk 2\n" + std::string(1 << 20, '\x81')), HasSubstr("64 levels"));
  EXPECT_THAT(error_decoding("lockstep chunk 2\n" + std::string(1 << 20, '\x7f')),
              HasSubstr("state its length"));

  Part part = part_of(any_job(), {});
  part.chunk.program = "another release";
  EXPECT_EQ(Merge({part}).renditions().front().frames, part.chunk.tracks[0].frames);
  part.chunk.tracks[0].sums.pop_back();
  EXPECT_THAT(error_of([&] { Merge merge({part}); }), HasSubstr("\"part0\" was made by another build"));
  part.chunk.tracks[0].recipe.features[0].metric = "future";
  EXPECT_THAT(error_of([&] { Merge merge({part}); }), HasSubstr("\"part0\" cannot be merged by this build"));
}

// The check hangs on a macro of the JSON library, which a later version might no longer use.
TEST(Chunks, AFloatIsNeverCastToAWholeNumber) {
  EXPECT_EQ(nlohmann::json({{"width", 3}, {"height", 2}}).get<video::Size>().width, 3);
  EXPECT_THROW(nlohmann::json({{"width", 3.5}, {"height", 2}}).get<video::Size>(), std::invalid_argument);
}

TEST(Snapshots, DamageIsNamedAsSuch) {
  const std::string whole = encode(Snapshot());
  std::string infinite_subsample = whole;
  const std::string_view key = "subsample";
  infinite_subsample.replace(whole.rfind(key) + key.size(), 1, "\xf9\x7c\x00", 3);
  EXPECT_EQ(encode(decode_snapshot(whole)), whole);
  for (const std::string& damaged :
       {std::string(), std::string("\xa0"), whole.substr(0, whole.size() / 2), infinite_subsample,
        std::string(1 << 20, '\x81'), std::string(1 << 20, '\x5f')})
    EXPECT_THAT(error_of([&] { decode_snapshot(damaged); }), HasSubstr("this pickled result is damaged"));
}

}  // namespace
}  // namespace lockstep::chunk
