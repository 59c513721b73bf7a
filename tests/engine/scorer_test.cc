#include <gmock/gmock.h>

#include "app/parity/fixtures.h"
#include "gpu/transfer.h"
#include "support/devices.h"
#include "support/scoring.h"

namespace lockstep::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr Format kFormat{40, 36};

Plan plan_of(const std::vector<std::string>& metrics, const PlanSettings& settings = {}) {
  Features features;
  for (const std::string& metric : metrics) features.add(metric);
  return {features, kFormat, settings};
}

const parity::Clip& scene() {
  static const parity::Clip clip = parity::make_clip(parity::Content::kScene, kFormat, 11);
  return clip;
}

ScoreTable score_scene(const Plan& plan, const DeviceHandle& residence = nullptr) {
  ScoreTable table;
  Scorer scorer(plan, table, {.threads = 2});
  const auto placed = [&](const Picture& picture) {
    return residence ? gpu::upload(residence, picture, 3) : picture;
  };
  for (uint32_t i = 0; i < scene().reference.size(); ++i) {
    scorer.push(i, placed(scene().reference[i]), placed(scene().distorted[i]));
  }
  scorer.flush();
  return table;
}

void expect_same_scores(const ScoreTable& actual, const ScoreTable& expected) {
  ASSERT_EQ(log_names(actual), log_names(expected));
  for (const std::string& name : log_names(expected))
    EXPECT_EQ(values_of(actual, name), values_of(expected, name)) << name;
}

void expect_scores_during_the_stream(const DeviceHandle& device) {
  const ScoreTable whole = score_scene(plan_of({"motion"}));
  ScoreTable table;
  Scorer scorer(plan_of({"motion"}, {.device = device}), table, {.threads = 3});
  for (uint32_t i = 0; i < scene().reference.size(); ++i) {
    scorer.push(i, scene().reference[i], scene().distorted[i]);
    if (i % 3 != 2) continue;
    scorer.wait_for(i - 1);
    EXPECT_EQ(table.find("integer_motion2")->get(i - 1), whole.find("integer_motion2")->get(i - 1));
    EXPECT_EQ(table.find("integer_motion2")->get(i), std::nullopt);
  }
}

TEST(Scorer, ScoresCanBeReadDuringTheStream) { expect_scores_during_the_stream(nullptr); }

TEST(Scorer, SubsamplingSkipsAllButTemporalMetrics) {
  const ScoreTable whole = score_scene(plan_of({"vif", "motion"}));
  const ScoreTable table = score_scene(plan_of({"vif", "motion"}, {.subsample = 5}));
  const std::vector<double> all = values_of(whole, "integer_vif_scale1");
  EXPECT_THAT(values_of(table, "integer_vif_scale1"), ElementsAre(all[0], all[5], all[10]));
  EXPECT_EQ(values_of(table, "integer_motion2"), values_of(whole, "integer_motion2"));
}

TEST(Scorer, ARefusedFrameChangesNothing) {
  ScoreTable table;
  Scorer scorer(plan_of({"motion", "psnr"}), table);
  const Picture picture = flat_picture(kFormat, 1);
  const auto refused = [](const char* cause) { return ThrowsMessage<Error>(HasSubstr(cause)); };
  EXPECT_THAT([&] { scorer.push(1, picture, picture); }, refused("frame 0 was due"));
  EXPECT_THAT([&] { scorer.push(0, picture, Picture()); }, refused("distorted picture is empty"));
  EXPECT_THAT([&] { scorer.push(0, picture, flat_picture({40, 36, 10}, 1)); }, refused("10-bit"));
  EXPECT_THAT([&] { scorer.push(0, PicturePool(kFormat, 1).take(), picture); }, refused("needs chroma"));
  scorer.push(0, picture, picture);
  scorer.flush();
  EXPECT_THAT([&] { scorer.push(1, picture, picture); }, refused("after the end"));
  EXPECT_THAT(values_of(table, "psnr_y"), ElementsAre(60));
}

TEST(Scorer, WithoutMotionAnyOrderWorksButNoRepeat) {
  ScoreTable table;
  Scorer scorer(plan_of({"psnr"}), table, {.threads = 2});
  const Picture picture = flat_picture(kFormat, 1);
  for (const uint32_t index : {UINT32_MAX, 7U, 2U}) scorer.push(index, picture, picture);
  EXPECT_THAT([&] { scorer.push(7, picture, picture); }, ThrowsMessage<Error>(HasSubstr("given twice")));
  scorer.wait_for(UINT32_MAX);
  EXPECT_THAT(values_of(table, "psnr_y"), ElementsAre(60, 60, 60));
}

TEST(Scorer, AFailureSticks) {
  ScoreTable table;
  const auto broken = [](uint32_t, std::span<const std::byte>) {
    throw Error(std::errc::io_error, "disk full");
  };
  Scorer scorer(plan_of({"psnr"}), table, {.on_sums = broken});
  const Picture picture = flat_picture(kFormat, 1);
  EXPECT_THROW(scorer.push(0, picture, picture), Error);
  EXPECT_THAT([&] { scorer.flush(); }, ThrowsMessage<Error>(HasSubstr("disk full")));
}

size_t pictures_needed_for_a_long_stream(const DeviceHandle& device) {
  size_t allocated = 0;
  const PicturePool pool(kFormat, 3, [&](size_t bytes) {
    ++allocated;
    return allocate_host_block(bytes);
  });
  ScoreTable table;
  Scorer scorer(plan_of({"motion", "psnr"}, {.device = device}), table, {.threads = 2});
  for (uint32_t i = 0; i < 300; ++i) {
    const Picture picture = pool.take();
    copy_planes(scene().reference[0], picture, 3);
    scorer.push(i, picture, picture);
  }
  // Returning destroys the Scorer while frames are in flight.
  return allocated;
}

TEST(Scorer, HoldsFewPictures) { EXPECT_LE(pictures_needed_for_a_long_stream(nullptr), 6U); }

// The test holds no device between rounds, because that would keep the driver loaded.
TEST(Scorer, VulkanMayBeOpenedAgainAndAgain) {
  if (probe_backend("vulkan").devices.empty()) GTEST_SKIP() << "there is no Vulkan device";
  const ScoreTable expected = score_scene(plan_of({"psnr"}));
  for (int i = 0; i < 20; ++i) {
    expect_same_scores(score_scene(plan_of({"psnr"}, {.device = open_device("vulkan")})), expected);
  }
}

class ScorerOnDevice : public DeviceTest {};
LOCKSTEP_TEST_ON_DEVICES(ScorerOnDevice);

TEST_P(ScorerOnDevice, ScoresCanBeReadDuringTheStream) { expect_scores_during_the_stream(device()); }

TEST_P(ScorerOnDevice, HoldsFewPictures) { EXPECT_LE(pictures_needed_for_a_long_stream(device()), 6U); }

TEST_P(ScorerOnDevice, Subsamples) {
  expect_same_scores(score_scene(plan_of({"vif", "motion"}, {.device = device(), .subsample = 4})),
                     score_scene(plan_of({"vif", "motion"}, {.subsample = 4})));
}

TEST_P(ScorerOnDevice, PicturesReachEveryUnitFromEveryPlace) {
  const ScoreTable expected = score_scene(plan_of({"motion", "psnr"}));
  const PlanSettings named{.open_backend = [&](std::string_view) { return device(); }};
  for (const DeviceHandle& residence : {DeviceHandle(), device(), open_device(GetParam())}) {
    expect_same_scores(score_scene(plan_of({"motion", "psnr_" + GetParam()}, named), residence), expected);
    expect_same_scores(score_scene(plan_of({"motion_" + GetParam(), "psnr"}, named), residence), expected);
  }
}

}  // namespace
}  // namespace lockstep::test
