#include <gmock/gmock.h>
#include <unistd.h>

#include <bit>
#include <filesystem>
#include <fstream>

#include "app/parity/outcome.h"
#include "app/parity/sweep.h"
#include "engine/request.h"
#include "metrics/cambi/analysis.h"
#include "support/devices.h"
#include "support/scoring.h"

namespace lockstep::test {
namespace {

namespace fs = std::filesystem;
using parity::Unit;
using testing::ElementsAre;
using testing::HasSubstr;

// Returns a slanted ramp in steps of one 8-bit code, with specks. Most of its samples are banded.
Picture ramp(const Format& format, int run) {
  return make_picture(format, [&](int x, int y, int /*plane*/) {
    return (17 + (3 * x + y) / run % 120 + ((x * x + 7 * y) % 97 == 0 ? 1 : 0)) << (format.depth - 8);
  });
}

parity::Clip ramps(int width, int height, int depth) {
  const Format format{width, height, depth, Chroma::k400};
  return {format.describe(), {ramp(format, 97)}, {ramp(format, 41)}};
}

parity::Outcome score(const parity::Clip& clip, const OptionMap& options, const Unit& unit = {}) {
  return parity::score(*find_metric("cambi"), options, clip, unit);
}

class Folder {
 public:
  Folder() : path_(fs::path(testing::TempDir()) / ("lockstep_cambi_" + std::to_string(getpid()))) {}
  ~Folder() { fs::remove_all(path_); }
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;

  fs::path operator/(const char* name) const { return path_ / name; }

 private:
  fs::path path_;
};

struct Known {
  int width;
  int height;
  int depth;
  OptionMap options;
  std::vector<double> scores;
};

// The scores come from a separate implementation of CAMBI in NumPy. The last five cases crash libvmaf or make
// it read stray memory.
void expect_known_scores(const Unit& unit) {
  const std::vector<Known> all{
      {400, 230, 8, {}, {20.421950038225127}},
      {400, 230, 12, {}, {21.010053177074184}},
      {400, 230, 10, {{"encbd", "8"}}, {20.421950038225127}},
      {400, 230, 8, {{"encw", "333"}, {"ench", "217"}}, {19.51603906657577}},
      {400, 230, 8, {{"ws", "127"}, {"topk", "0.05"}}, {26.143074031277607}},
      {400, 230, 10, {{"mlc", "5"}, {"eotf", "pq"}}, {21.47218360815983}},
      {400, 230, 8, {{"tvit", "0.03"}, {"vlt", "2"}}, {8.357092077831135}},
      {400, 230, 8, {{"cmxv", "17"}}, {17}},
      {1921, 1081, 8, {{"hrs", "1080"}}, {16.689293176679765}},
      {1920, 160, 8, {}, {20.134725911655842}},
      {160, 1920, 8, {}, {20.2988301959816}},
      {400, 230, 8, {{"vlt", "100"}}, {0}},
      {7680, 150, 8, {{"encw", "5993"}, {"ench", "150"}, {"ws", "40"}}, {10.571765270323265}},
      {400,
       230,
       10,
       {{"full_ref", "true"}, {"srcw", "480"}, {"srch", "270"}},
       {21.010053177074184, 14.065618919259476, 6.944434257814708}}};
  for (const Known& known : all) {
    const parity::Outcome outcome = score(ramps(known.width, known.height, known.depth), known.options, unit);
    std::vector<double> scores(outcome.values.size());
    std::ranges::transform(outcome.values, scores.begin(), &parity::Value::value);
    EXPECT_EQ(scores, known.scores) << unit.name() << ", " << known.width << "x" << known.height << ", "
                                    << parity::describe(known.options) << outcome.refusal << outcome.failure;
  }
}

// With heat maps the sums hold every banding value.
void expect_plain_maps(const Unit& unit) {
  const Folder folder;
  const std::vector<std::pair<Format, OptionMap>> cases{
      {{216, 1, 8}, {{"ws", "127"}}},
      {{217, 2, 10}, {}},
      {{1, 300, 8}, {}},
      {{219, 75, 9}, {{"ws", "15"}}},
      {{337, 131, 16}, {{"eotf", "pq"}, {"tvit", "0.0001"}, {"mlc", "3"}}},
      {{3030, 70, 10}, {{"ws", "127"}, {"mlc", "5"}, {"topk", "0.01"}}}};
  for (auto [format, options] : cases) {
    options["heatmaps_path"] = folder / "maps";
    const parity::Clip clip = parity::make_clip(parity::Content::kBands, format, 2);
    const parity::Outcome expected = score(clip, options);
    ASSERT_EQ(expected.values.size(), 2U) << expected.refusal << expected.failure;
    EXPECT_EQ(parity::compare(*find_metric("cambi"), expected, score(clip, options, unit)).problem, "")
        << unit.name() << ", " << clip.name;
  }
}

void expect_large_sample_refused(const Unit& unit) {
  const parity::Clip clip = ramps(221, 9, 10);
  clip.distorted[0].plane(0).row<uint16_t>(8)[220] = 1024;
  EXPECT_EQ(parity::score(*find_metric("cambi"), {}, clip, unit, {.check_samples = false}).failure,
            "cambi: frame 0 of the distorted video has a luma sample of more than 10 bits");
}

TEST(Cambi, OnTheCpu) {
  expect_known_scores({});
  expect_large_sample_refused({});
  for (const Unit& unit : parity::simd_units()) {
    expect_known_scores(unit);
    expect_plain_maps(unit);
    expect_large_sample_refused(unit);
  }
}

using CambiOnDevice = DeviceTest;
LOCKSTEP_TEST_ON_DEVICES(CambiOnDevice);

TEST_P(CambiOnDevice, KnownScores) { expect_known_scores({device()}); }
TEST_P(CambiOnDevice, Maps) { expect_plain_maps({device()}); }
TEST_P(CambiOnDevice, LargeSample) { expect_large_sample_refused({device()}); }

TEST(Cambi, VisibilityLimits) {
  const cambi::Visibility sdr(cambi::Transfer::kBt1886, 8, 0.019, 0.06);
  std::vector<int> bright;
  for (int step = 1; step <= 8; ++step) bright.push_back(sdr.codes_for(step).last);
  EXPECT_THAT(bright, ElementsAre(178, 305, 432, 559, 686, 813, 1023, 1023));
  EXPECT_EQ(sdr.codes_for(1).first, 78 - 8);
  const cambi::Visibility pq(cambi::Transfer::kPq, 1, 0.019, 0.06);
  EXPECT_TRUE(pq.centres() == (cambi::CodeRange{108 - 1, 233}));
}

TEST(Cambi, ReciprocalsKeepTheirNineDigits) {
  const cambi::Analysis analysis{.window = cambi::kMaxWindow, .visibility = {cambi::Transfer::kPq, 1, 1, 0}};
  const std::vector<float> table = analysis.reciprocals();
  std::vector<int> off_by_one;
  for (int count = 1; count < 1000; ++count) {
    const int error = std::bit_cast<int>(table[count]) - std::bit_cast<int>(1 / static_cast<float>(count));
    if (error != 0) off_by_one.push_back(error * count);
  }
  EXPECT_THAT(off_by_one, ElementsAre(82, 83, 244, 488, -504, -510, -528, 564, 614, 664, -749, -760, -892));
}

std::string refusal(const Format& format, const std::vector<OptionMap>& requests) {
  try {
    Features features;
    for (const OptionMap& options : requests) features.add("cambi", options);
    ScoreTable table;
    const Scorer scorer(Plan(features, format), table);
  } catch (const Error& error) {
    return error.what();
  }
  return "";
}

TEST(Cambi, RefusalsNameTheLimit) {
  EXPECT_EQ(refusal({215, 215}, {{}}), "cambi: needs a width or a height of at least 216, not 215x215");
  EXPECT_THAT(refusal({4096, 2160}, {{}}), HasSubstr("side of 67, and the limit is 65"));
  EXPECT_EQ(refusal({4096, 2160}, {{{"hrs", "1080"}}}), "");
  EXPECT_THAT(refusal({640, 360}, {{{"full_ref", "true"}, {"srcw", "700"}, {"srch", "300"}}}),
              HasSubstr("source size 700x300"));
  EXPECT_THAT(refusal({13000, 13000}, {{{"ws", "15"}, {"mlc", "5"}, {"topk", "1"}}}),
              HasSubstr("lower topk"));
  EXPECT_THAT(refusal({640, 360}, {{{"full_ref", "true"}}, {{"full_ref", "true"}, {"ws", "31"}}}),
              HasSubstr("only one request can have full_ref"));

  const Folder folder;
  const std::string maps = folder / "maps";
  EXPECT_THAT(refusal({640, 360}, {{{"heatmaps_path", maps}}, {{"heatmaps_path", maps}, {"ws", "31"}}}),
              HasSubstr("another request is writing it"));
  std::ofstream(folder / "file") << "not a folder";
  EXPECT_THAT(refusal({640, 360}, {{{"heatmaps_path", folder / "file"}}}),
              HasSubstr("cannot write heat maps"));
}

std::vector<uint16_t> read_samples(const fs::path& path) {
  std::vector<uint16_t> samples(fs::file_size(path) / 2);
  std::ifstream(path, std::ios::binary)
      .read(reinterpret_cast<char*>(samples.data()), static_cast<std::streamsize>(2 * samples.size()));
  return samples;
}

// The two requests merge into one. The second of the two videos has one step of 4 codes, at column 150.
TEST(Cambi, HeatMapsOfALadder) {
  const Folder folder;
  const Format format{300, 20, 10, Chroma::k400};
  const std::vector videos{flat_picture(format, 100),
                           make_picture(format, [](int x, int, int) { return x < 150 ? 100 : 104; })};
  Features features([](std::string_view warning) { ADD_FAILURE() << warning; });
  features.add("cambi", {{"full_ref", "true"}});
  features.add("cambi", {{"heatmaps_path", folder / "new/maps"}});
  std::vector<ScoreTable> tables(2);
  Scorer scorer(Plan(features, format, {.distorted = 2, .subsample = 2}), tables, {.threads = 2});
  for (uint32_t frame = 0; frame < 3; ++frame) scorer.push(frame, videos[0], videos);
  scorer.flush();
  EXPECT_THAT(log_names(tables[1]), ElementsAre("cambi", "cambi_source", "cambi_full_reference"));
  EXPECT_EQ(values_of(tables[1], "cambi_full_reference"), values_of(tables[1], "cambi"));

  constexpr size_t kSamples = size_t{300} * 20;
  EXPECT_EQ(read_samples(folder / "new/maps/1/cambi_heatmap_scale_0_300x20_16b.gray"),
            std::vector<uint16_t>(3 * kSamples));
  // A 3x3 window beside the step has 6 and 3 samples: 4 * 6 * 3 / 9 = 8, of a full scale of 9.
  const std::vector<uint16_t> step =
      read_samples(folder / "new/maps/2/cambi_heatmap_scale_0_300x20_16b.gray");
  ASSERT_EQ(step.size(), 3 * kSamples);
  for (size_t frame = 0; frame < 3; ++frame) {
    const int expected = frame == 1 ? 0 : 65535 * 8 / 9;
    EXPECT_THAT(std::span(step).subspan(frame * kSamples + size_t{10} * 300 + 148, 4),
                ElementsAre(0, expected, expected, 0));
  }
  EXPECT_EQ(fs::file_size(folder / "new/maps/2/cambi_heatmap_scale_4_19x2_16b.gray"), 3U * 19 * 2 * 2);
}

}  // namespace
}  // namespace lockstep::test
