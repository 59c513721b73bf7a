// Tests alignment in time on synthetic thumbnails.
#include "video/match/alignment.h"

#include <gmock/gmock.h>

#include <cmath>
#include <numeric>
#include <random>

#include "video/match/coverage.h"
#include "video/match/defects.h"
#include "video/match/time_check.h"

namespace lockstep::video {
namespace {

using testing::ElementsAre;
using testing::Field;
using testing::IsEmpty;

using Frames = std::vector<int64_t>;
constexpr int64_t kBlack = -1;

Frames numbers(int64_t first, int64_t end) {
  Frames frames(end - first);
  std::iota(frames.begin(), frames.end(), first);
  return frames;
}

Frames joined(std::initializer_list<Frames> parts) {
  Frames all;
  for (const Frames& part : parts) all.insert(all.end(), part.begin(), part.end());
  return all;
}

// Every cell of the scene drifts at its own pace, so that no two moments are alike.
Thumbnail moment(int64_t frame, double noise, std::mt19937& random) {
  Thumbnail thumbnail;
  thumbnail.fill(16);
  std::minstd_rand scene;  // NOLINT(cert-msc32-c,cert-msc51-cpp): it is the same scene at every moment.
  std::uniform_real_distribution<double> unit;
  for (uint8_t& cell : thumbnail) {
    const double phase = 6.3 * unit(scene);
    const double pace = 0.02 + 0.1 * unit(scene);
    const double level =
        128 + 70 * std::sin(phase + pace * static_cast<double>(frame)) + noise * (unit(random) - 0.5);
    if (frame != kBlack) cell = static_cast<uint8_t>(std::lround(level));
  }
  return thumbnail;
}

Index film(const Frames& shown, double rate = 25, double noise = 0) {
  std::mt19937 random(shown.size());
  Index index;
  for (const int64_t frame : shown)
    index.add(moment(frame, noise, random), static_cast<double>(index.size()) / rate);
  return index;
}

Alignment aligned(const Frames& reference, const Frames& shown) {
  return align(film(reference), film(shown, 25, 6), {});
}

TEST(FrameMap, JoinsPairsIntoRunsAndFindsThemAgain) {
  FrameMap map;
  for (const FramePair pair : {FramePair{0, 5}, {1, 6}, {2, 7}, {4, 8}, {6, 9}, {8, 10}, {9, 20}})
    map.append(pair);
  EXPECT_THAT(map.runs(),
              ElementsAre(video::Run{0, 5, 3, 1}, video::Run{4, 8, 3, 2}, video::Run{9, 20, 1, 1}));
  EXPECT_EQ(map.at(4), (FramePair{6, 9}));
  EXPECT_EQ(map.at(7), std::nullopt);
  EXPECT_EQ(map.find({8, 10}), 5);
  EXPECT_EQ(map.find({7, 10}), std::nullopt);
  EXPECT_THAT(map.slice(4, 99).runs(), ElementsAre(video::Run{6, 9, 2, 2}, video::Run{9, 20, 1, 1}));
  EXPECT_EQ(map.common_pairs(FrameMap::in_order({0, 5})), 3);
  EXPECT_FALSE(map.shares_reference(FrameMap::in_order({0, 0})));
  EXPECT_TRUE(map.slice(0, 3).shares_reference(FrameMap::in_order({0, 0})));
}

TEST(Alignment, LeavesASoundPairAlone) {
  const Alignment alignment = aligned(numbers(0, 200), numbers(0, 200));
  EXPECT_EQ(alignment.frames, numbers(0, 200));
  EXPECT_TRUE(alignment.related);
  EXPECT_FALSE(alignment.weak_shift);
}

TEST(Alignment, FollowsASlateACutAndAStall) {
  const Frames shown =
      joined({Frames(20, kBlack), numbers(0, 50), numbers(57, 120), Frames(30, 119), numbers(120, 200)});
  const Alignment alignment = aligned(numbers(0, 200), shown);
  EXPECT_EQ(alignment.frames,
            joined({Frames(20, -1), numbers(0, 50), numbers(57, 120), Frames(30, -1), numbers(120, 200)}));

  const Index reference = film(numbers(0, 200));
  const Index distorted = film(shown);
  const Coverage coverage =
      cover({reference, 1000}, {distorted}, alignment, /*anchored=*/false, FrameMap::kEndless);
  EXPECT_TRUE(coverage.final);
  EXPECT_THAT(coverage.missing, ElementsAre(FrameSpan{1050, 7, 50 / 25.0, 57 / 25.0}));
  EXPECT_THAT(coverage.left_out,
              ElementsAre(FrameSpan{0, 20, 0, 20 / 25.0}, FrameSpan{133, 30, 133 / 25.0, 163 / 25.0}));
}

TEST(Alignment, NeverHidesFramesThatWereOnlyReplaced) {
  for (const int64_t instead : {kBlack, int64_t{59}}) {
    const Frames shown = joined({numbers(0, 60), Frames(40, instead), numbers(100, 200)});
    EXPECT_EQ(aligned(numbers(0, 200), shown).frames, numbers(0, 200));
  }
}

TEST(Alignment, DoesNotTakeAStutterForALag) {
  Frames shown = numbers(0, 200);
  for (int64_t& frame : shown) frame -= frame % 3;
  EXPECT_EQ(aligned(numbers(0, 200), shown).frames, numbers(0, 200));
}

TEST(Alignment, FindsAnExcerptFarInside) {
  EXPECT_EQ(aligned(numbers(0, 9000), numbers(7500, 7600)).frames, numbers(7500, 7600));
}

TEST(Alignment, GivesEachFrameOfAnotherRateTheOneThatItShows) {
  for (const auto& [rate, phase] : {std::pair(24.0, 0.0), {24.0, 0.9}, {10.0, 1.0}, {60.0, 0.0}}) {
    Frames shown;
    for (int i = 0; phase + i * 25 / rate < 200; ++i)
      shown.push_back(static_cast<int64_t>(phase + i * 25 / rate));
    const Index reference = film(numbers(0, 200));
    const Alignment alignment = align(reference, film(shown, rate, 6), {});
    EXPECT_EQ(alignment.frames, shown) << rate;
    EXPECT_EQ(std::ranges::count(missing_frames(reference, alignment), true), 0) << rate;
  }
}

TEST(Alignment, ACopyWithOtherTimesGoesByOrder) {
  const Alignment alignment = align(film(numbers(0, 200)), film(numbers(0, 200), 50), {});
  EXPECT_EQ(alignment.frames, numbers(0, 200));
  EXPECT_TRUE(alignment.retimed);
}

TEST(Alignment, KnowsOtherFootage) { EXPECT_FALSE(aligned(numbers(0, 100), numbers(50000, 50100)).related); }

TEST(Alignment, DroppedDuplicatesAreNotMissing) {
  const Index reference = film(joined({numbers(0, 50), Frames(20, 49), numbers(50, 100)}));
  const std::vector<bool> missing = missing_frames(reference, align(reference, film(numbers(0, 100)), {}));
  EXPECT_EQ(std::ranges::count(missing, true), 0);
}

TEST(Coverage, HalfASecondOrAHundredthMayBeMissingButNeverAQuarter) {
  EXPECT_EQ(allowed_missing(100, 1 / 25.0), 12);
  EXPECT_EQ(allowed_missing(100, 0.0167), 25);
  EXPECT_EQ(allowed_missing(10000, 1 / 25.0), 100);
  EXPECT_EQ(allowed_missing(3, 1 / 25.0), 0);
}

// Returns the marks, and whether the check raised a doubt.
std::pair<std::vector<Marks>, bool> checked(const Frames& shown) {
  const Index reference = film(numbers(0, std::ssize(shown)));
  const Index distorted = film(shown, 25, 2);
  TimeCheck check;
  std::pair<std::vector<Marks>, bool> result;
  for (int64_t i = 0; i < distorted.size(); ++i) {
    result.first.push_back(mark_luma(check.add(reference[i].thumbnail(), distorted[i].thumbnail())));
    result.second |= check.doubts();
  }
  return result;
}

TEST(TimeCheck, DoubtsEveryShiftAndNoSoundPair) {
  EXPECT_FALSE(checked(numbers(0, 100)).second);
  for (const int64_t shift : {-1, 1, 9, 500})
    EXPECT_TRUE(checked(joined({numbers(0, 50), numbers(50 + shift, 100 + shift)})).second) << shift;
}

TEST(Defects, NameAFreezeAndABlackoutWithTheirFrames) {
  const FrameMap map = FrameMap::in_order({0, 7});
  EXPECT_THAT(find_defects(checked(numbers(0, 100)).first, map, {}, "d"), IsEmpty());
  const Frames shown =
      joined({numbers(0, 20), Frames(30, 19), numbers(50, 70), Frames(5, kBlack), numbers(75, 100)});
  const auto finding = [](const char* code, const FrameSpan& span) {
    return testing::AllOf(Field(&Finding::diagnostic, Field(&Diagnostic::code, code)),
                          Field(&Finding::span, span));
  };
  EXPECT_THAT(find_defects(checked(shown).first, map, {}, "d"),
              ElementsAre(finding("frozen", {27, 30}), finding("frames_replaced", {77, 5})));
}

}  // namespace
}  // namespace lockstep::video
