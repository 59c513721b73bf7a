#include "video/videos.h"

namespace lockstep::video {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;
using TwoVideos = InputTest;

TEST_F(TwoVideos, SkipsAndStopsAlikeWithAnyNumberOfThreads) {
  settings.skip_reference.frames = 2;
  settings.skip_distorted.frames = 5;
  settings.limit.frames = 20;
  settings.pairing = Pairing::kOrder;
  for (const unsigned count : {0U, 1U, 2U, 7U, ~0U}) {
    threads = count;
    read(small_y4m(30), small_y4m(40));
    EXPECT_EQ(reference, expected_frames(kSmall, 20, 2));
    EXPECT_EQ(distorted, expected_frames(kSmall, 20, 5));
    EXPECT_THAT(warnings, testing::Not(testing::Contains("ended_early")));
  }
}

TEST_F(TwoVideos, KeepsTheCommonFramesAndSaysWhichEndedFirst) {
  read(small_y4m(3), small_y4m(2));
  EXPECT_THAT(reference, SizeIs(2));
  ASSERT_THAT(warnings, ElementsAre("ended_early"));
  EXPECT_EQ(diagnostics[0].message,
            "\"" + settings.distorted[0] + "\" ended before \"" + settings.reference + "\".");
}

TEST_F(TwoVideos, DamageBeyondTheLastPairOnlyWarns) {
  read(small_y4m(2) + "FRAME\nabc", small_y4m(2));
  EXPECT_THAT(reference, SizeIs(2));
  EXPECT_THAT(warnings, ElementsAre("damage_beyond_last_pair", "ended_early"));
}

TEST_F(TwoVideos, SaysWhyThereIsNoPair) {
  EXPECT_THAT(error_reading(small_y4m(2), small_y4m(0)), HasSubstr("dis\" has no frames"));
  for (const uint32_t skip : {2, 3}) {
    settings.skip_reference.frames = skip;
    EXPECT_THAT(error_reading(small_y4m(2), small_y4m(9)), HasSubstr("ref\" has only 2 frames, so skipping"));
  }
  settings.reference = folder.path();
  EXPECT_THAT(error_reading("", ""), HasSubstr("is a directory"));
  settings.reference = folder.path("absent");
  EXPECT_THAT(error_reading("", ""), HasSubstr("absent\": No such file"));
  settings.reference = "-";
  settings.distorted[0] = "/dev/stdin";
  EXPECT_THAT(error_reading("", ""), HasSubstr("only one input"));
}

TEST_F(TwoVideos, AFirstPairCountsFromTheSkippedFrames) {
  settings.skip_distorted.frames = 2;
  settings.limit.frames = 9;
  settings.pairing = Pairing::kOrder;
  first_pair = 6;
  read(small_y4m(20), small_y4m(20));
  EXPECT_EQ(reference, expected_frames(kSmall, 3, 6));
  EXPECT_EQ(distorted, expected_frames(kSmall, 3, 8));
}

TEST_F(TwoVideos, OtherScalersNeedTheDecodingModule) {
  settings.scaler = {"bicubic"};
  EXPECT_THAT(error_reading(small_y4m(1), small_y4m(0, " C444")),
              testing::AllOf(HasSubstr("to 18x20 4:4:4 8-bit, which needs the decoding module"),
                             HasSubstr("absent.so")));
}

TEST_F(TwoVideos, ShiftsTheShallowerVideoUp) {
  settings.as_is = true;
  for (const int depth : {8, 10}) {
    const Format shallow{19, 20, depth};
    std::vector<Samples> wanted = expected_frames(shallow, 2);
    for (Samples& frame : wanted) {
      for (int& sample : frame) sample <<= 12 - depth;
    }
    threads = depth - 8;
    read(y4m_video("W19 H20 C420p" + std::to_string(depth), shallow, 2),
         y4m_video("W19 H20 C420p12", {19, 20, 12}, 2));
    EXPECT_EQ(reference, wanted);
    EXPECT_EQ(distorted, expected_frames({19, 20, 12}, 2));
    ASSERT_THAT(diagnostics, ElementsAre(testing::Field(&Diagnostic::code, "depth_converted")));
    EXPECT_EQ(std::get<int64_t>(diagnostics[0].fields.at("from")), depth);
    EXPECT_THAT(warnings, IsEmpty());
  }
}

TEST_F(TwoVideos, FullRangeWhiteStaysWhite) {
  const std::string deep = y4m_video("W1 H1 C444p10 XCOLORRANGE=FULL", {1, 1, 10, Chroma::k444}, 1);
  const std::string white = "YUV4MPEG2 W1 H1 C444 XCOLORRANGE=FULL\nFRAME\n\xff\x80\x80";
  read(deep, white);
  EXPECT_THAT(distorted, ElementsAre(ElementsAre(1023, 512, 512)));
  settings.widen_by_shift_only = true;
  read(deep, white);
  EXPECT_THAT(distorted, ElementsAre(ElementsAre(1020, 512, 512)));
}

TEST_F(TwoVideos, OtherRatesAreNotedAndRoundedOnesAreNot) {
  read(small_y4m(4, " F30:1"), small_y4m(4, " F60:1"));
  EXPECT_THAT(diagnostics, ElementsAre(testing::Field(&Diagnostic::code, "retimed")));
  EXPECT_EQ(distorted, reference);
  read(small_y4m(4, " F2997:100"), small_y4m(4, " F30000:1001"));
  EXPECT_THAT(diagnostics, IsEmpty());
}

TEST_F(TwoVideos, InterlacedFramesAreScoredWhole) {
  read(small_y4m(1, " It"), small_y4m(1, " Ib"));
  EXPECT_THAT(warnings, ElementsAre("interlaced"));
  read(small_y4m(1, " Ip"), small_y4m(1, " Im"));
  EXPECT_THAT(diagnostics, ElementsAre(testing::Field(&Diagnostic::code, "interlacing_tags_differ")));
}

}  // namespace
}  // namespace lockstep::video
