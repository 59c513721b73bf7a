// The engine gives cvvdp its earlier frames, wherever a stream starts.
#include <gmock/gmock.h>

#include <map>

#include "perceptual/patterns.h"
#include "support/devices.h"
#include "support/scoring.h"

namespace lockstep::test {
namespace {

constexpr Format kSmall{40, 24};

TEST(History, AFrameCountsForAQuarterOfASecond) {
  constexpr int kSpoilt = 3;
  for (const auto& [rate, earlier] : {std::pair("25", 8), {"60", 16}, {"120", 30}}) {
    const std::vector<Picture> reference = moving_pattern(kSmall, 36, 1);
    std::vector<Picture> distorted = reference;
    distorted[kSpoilt] = moving_pattern(kSmall, 1, 40).front();
    const std::vector<double> scores =
        values_of(score_pictures("cvvdp", {{"frame_rate", rate}}, reference, distorted), "cvvdp");
    ASSERT_EQ(scores.size(), reference.size());
    for (int frame = 0; frame < std::ssize(scores); ++frame)
      EXPECT_EQ(scores[frame] < 10, frame >= kSpoilt && frame <= kSpoilt + earlier)
          << "frame " << frame << " at " << rate;
  }
}

TEST(History, OnlyAClipOfOneFrameIsAStillPicture) {
  const parity::Clip clip = noisy_clip(kSmall, 1);
  const ScoreTable still = score_pictures("cvvdp", {}, clip.reference, clip.distorted);
  const ScoreTable twice = score_pictures("cvvdp", {}, {2, clip.reference[0]}, {2, clip.distorted[0]});
  EXPECT_EQ(values_of(still, "cvvdp").at(0), still.aggregates().at(0).second);
  EXPECT_EQ(values_of(twice, "cvvdp").at(0), values_of(twice, "cvvdp").at(1));
  EXPECT_LT(twice.aggregates().at(0).second, still.aggregates().at(0).second - 0.01);
}

// The test reads frames out of order, so the pictures that the engine remembers are the wrong ones.
void expect_leaps_to_change_nothing(const DeviceHandle& device) {
  const parity::Clip clip = noisy_clip(kSmall, 24);
  Features features;
  features.add("cvvdp");
  const Plan plan(features, kSmall, {.device = device});
  ASSERT_EQ(plan.lead_in(), 8);
  std::map<uint32_t, std::vector<std::byte>> first_found;
  size_t compared = 0;
  const auto compare = [&](uint32_t frame, std::span<const std::byte> sums) {
    const auto [known, is_new] = first_found.try_emplace(frame, sums.begin(), sums.end());
    compared += is_new ? 0 : 1;
    EXPECT_TRUE(std::ranges::equal(known->second, sums)) << "frame " << frame;
  };
  Scorer scorer(plan, std::span<ScoreTable>(), {.threads = 2, .on_sums = compare, .chunk_start = 0});
  for (const auto& [first, end] : {std::pair(0, 24), {3, 12}, {20, 24}, {0, 1}, {8, 10}}) {
    scorer.leap_to(first);
    for (int frame = std::max(first - plan.lead_in(), 0); frame < end; ++frame)
      scorer.push(frame, clip.reference[frame], clip.distorted[frame]);
  }
  scorer.flush();
  EXPECT_EQ(compared, 16U);
}

TEST(History, LeapsChangeNothing) { expect_leaps_to_change_nothing(nullptr); }

class HistoryOnDevice : public DeviceTest {};
LOCKSTEP_TEST_ON_DEVICES(HistoryOnDevice);

TEST_P(HistoryOnDevice, LeapsChangeNothing) { expect_leaps_to_change_nothing(device()); }

}  // namespace
}  // namespace lockstep::test
