#include <cmath>
#include <functional>

#include "input/videos.h"

namespace lockstep::input {
namespace {

using testing::AllOf;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;
using Raw = InputTest;

// One 4:2:0 frame of 160x96 with grey chroma.
std::string frame_of(const std::function<double(int, int)>& luma, int depth = 8, int shift = 0) {
  std::string bytes;
  for (int index = 0; index < 160 * 96 * 3 / 2; ++index) {
    const double level = index < 160 * 96 ? luma(index % 160, index / 160) : 128;
    const int sample = static_cast<int>(level * (1 << (depth - 8))) << shift;
    bytes += static_cast<char>(sample);
    if (depth > 8) bytes += static_cast<char>(sample >> 8);
  }
  return bytes;
}

double scenery(int x, int y) {
  return 128 + 60 * std::sin(x * 0.11 + y * 0.03) + 40 * std::cos(x * y * 0.001);
}

TEST_F(Raw, ReadsBesideY4m) {
  settings.raw_format = {19, 21, 12, Chroma::k422};
  read(raw_video(*settings.raw_format, 3), y4m_video("W19 H21 C422p12", *settings.raw_format, 3));
  EXPECT_EQ(reference, expected_frames(format, 3));
  EXPECT_EQ(distorted, reference);
}

TEST_F(Raw, SignaturesWinOverTheFlags) {
  settings.raw_format = kSmall;
  read(small_y4m(2), small_y4m(2));
  EXPECT_EQ(reference, expected_frames(kSmall, 2));
  EXPECT_THAT(error_reading(small_y4m(2), std::string("\0\0\0 ftypisom", 12)),
              AllOf(HasSubstr("MP4"), HasSubstr("ffmpeg -i")));
  EXPECT_THAT(error_reading(small_y4m(2), "\x1a\x45\xdf\xa3...."), HasSubstr("Matroska"));
  settings.raw_format->width = 20;
  EXPECT_THAT(error_reading(small_y4m(2), small_y4m(2)), HasSubstr("say 20x20 4:2:0 8-bit, but"));
}

TEST_F(Raw, APartialFrameIsRefusedBeforeReadingIfTheRunWouldReachIt) {
  settings.raw_format = kSmall;
  const std::string other_chroma = raw_video({18, 20, 8, Chroma::k422}, 2);
  EXPECT_THAT(error_reading(other_chroma, other_chroma), HasSubstr("would fit: 18x20 4:2:2 8-bit"));
  EXPECT_THAT(reference, IsEmpty());

  read(other_chroma, small_y4m(1));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("holds 2 frames")));
  settings.max_pairs = 2;
  read(other_chroma, small_y4m(5));
  EXPECT_THAT(reference, SizeIs(2));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("360 bytes more")));
}

TEST_F(Raw, WarnsOfSwappedSides) {
  settings.raw_format = {96, 160};
  read(frame_of(scenery), frame_of(scenery));
  EXPECT_THAT(warnings, AllOf(SizeIs(2), Each(HasSubstr("try -w 160 -h 96"))));
}

TEST_F(Raw, WarnsOfDeepVideoReadAsEightBits) {
  settings.raw_format = {160, 96};
  read(frame_of(scenery, 10), frame_of(scenery, 10, 6));
  EXPECT_THAT(warnings, AllOf(SizeIs(2), Each(HasSubstr("try -b 10"))));
}

TEST_F(Raw, RightFlagsRaiseNoDoubt) {
  settings.raw_format = {160, 96};
  const std::vector<std::function<double(int, int)>> contents{
      scenery,
      [](int, int) { return 0; },
      [](int, int) { return 16; },
      [](int x, int) { return x; },
      [](int, int y) { return y % 2 * 200; },
      [](int, int y) { return y * 2; },
      [](int x, int y) { return (x * x * 7 + y * y * 3) % 13; }};
  for (const auto& content : contents) {
    read(frame_of(content), frame_of(content));
    EXPECT_THAT(warnings, IsEmpty());
  }
}

TEST_F(Raw, NamesTheLikelyFormatOfSamplesAboveTheMaximum) {
  settings.raw_format = {160, 96, 10};
  EXPECT_THAT(error_reading(frame_of(scenery, 10), frame_of(scenery, 10, 6)), HasSubstr("P010"));
  EXPECT_THAT(error_reading(frame_of(scenery, 10), frame_of(scenery) + frame_of(scenery)), HasSubstr("-b 8"));
  EXPECT_THAT(error_reading(frame_of(scenery, 10), frame_of(scenery, 12)), HasSubstr("12-bit"));
}

}  // namespace
}  // namespace lockstep::input
