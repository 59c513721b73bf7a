#include <cmath>
#include <functional>

#include "video/videos.h"

namespace lockstep::video {
namespace {

using testing::AllOf;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;
using Raw = InputTest;

// Returns one 4:2:0 frame of 160x96 with grey chroma.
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

// The scenery moves sideways, and chroma is smooth around its middle.
std::string film(const Format& format, int frames) {
  std::string bytes;
  for (int frame = 0; frame < frames; ++frame) {
    for (int plane = 0; plane < 3; ++plane) {
      for (int index = 0; index < format.plane_width(plane) * format.plane_height(plane); ++index) {
        const double luma =
            scenery(index % format.plane_width(plane) + frame, index / format.plane_width(plane));
        const auto sample =
            static_cast<int>((plane == 0 ? luma : 100 + 10 * plane + luma / 10) * (1 << (format.depth - 8)));
        bytes += static_cast<char>(sample);
        if (format.depth > 8) bytes += static_cast<char>(sample >> 8);
      }
    }
  }
  return bytes;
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
  EXPECT_THAT(warnings, ElementsAre("partial_last_frame", "ended_early"));
  settings.limit.frames = 2;
  read(other_chroma, small_y4m(5));
  EXPECT_THAT(reference, SizeIs(2));
  EXPECT_THAT(warnings, ElementsAre("partial_last_frame"));
}

TEST_F(Raw, ACountExcusesAPartialFrameOnlyIfSomethingBearsTheFlagsOut) {
  settings.raw_format = kSmall;
  settings.limit.frames = 2;
  const std::string other_chroma = raw_video({18, 20, 8, Chroma::k422}, 2);
  EXPECT_EQ(code_reading(other_chroma, other_chroma), "raw_size");

  settings.raw_format = {160, 96};
  const std::string cut = film(*settings.raw_format, 4).substr(0, 80'000);
  read(cut, cut);
  EXPECT_THAT(warnings, Each("partial_last_frame"));
  EXPECT_THAT(reference, SizeIs(2));
}

TEST_F(Raw, FlagsThatTheBytesContradictAreRefusedWithTheRightOnes) {
  struct Case {
    Format real;
    Format given;
    std::string flags;
  };
  const std::string right = "-w 160 -h 96 -p 420 -b 8";
  for (const auto& [real, given, flags] :
       std::vector<Case>{{{160, 96}, {96, 160}, right},
                         {{160, 96}, {320, 192}, right},
                         {{160, 96}, {80, 48}, right},
                         {{160, 96}, {160, 128}, right},
                         {{160, 96}, {128, 120}, right},
                         {{160, 96}, {160, 96, 8, Chroma::k422}, right},
                         {{160, 96}, {160, 96, 8, Chroma::k444}, right},
                         {{160, 96, 8, Chroma::k444}, {160, 96}, "-w 160 -h 96 -p 444 -b 8"},
                         {{160, 96, 10, Chroma::k422}, {160, 96, 10}, "-w 160 -h 96 -p 422 -b 10"},
                         {{160, 96}, {160, 96, 16}, "-b 8"},
                         {{160, 96, 10}, {160, 96}, "-b 10"},
                         {{160, 96, 10}, {160, 96, 12}, "-b 10"},
                         {{160, 96, 12}, {160, 96, 16}, "-b 12"},
                         {{160, 96, 16}, {160, 96}, "-b 16"}}) {
    SCOPED_TRACE(real.describe() + " as " + given.describe());
    const std::string video = film(real, 12);
    settings.raw_format = given;
    settings.as_is = false;
    ASSERT_EQ(code_reading(video, video), "raw_flags_contradicted");
    EXPECT_EQ(std::get<std::string>(diagnostics.back().fields.at("flags")), flags);
    settings.as_is = true;
    EXPECT_EQ(code_reading(video, video), "(no error)");
    settings = {.reference = settings.reference, .distorted = settings.distorted, .raw_format = real};
    EXPECT_EQ(code_reading(video, video), "(no error)");
  }
}

TEST_F(Raw, APictureThatMovesUpIsNotTakenForAnotherHeight) {
  settings.raw_format = {160, 96};
  for (const int rows : {1, 2, 6, 16}) {
    std::string video;
    for (int frame = 0; frame < 25; ++frame)
      video += frame_of([&](int x, int y) { return scenery(x, y + rows * frame); });
    EXPECT_EQ(code_reading(video, video), "(no error)") << rows;
  }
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
      [](int x, int y) { return (x / 5 + y / 5) % 2 * 219 + 16; },
      [](int x, int) { return x % 2 * 255; },
      [](int x, int y) { return scenery(x % 80, y); },
      [](int x, int y) { return (x * x * 7 + y * y * 3) % 13; }};
  for (const auto& content : contents) {
    const std::string still = frame_of(content) + frame_of(content) + frame_of(content) + frame_of(content);
    read(frame_of(content), frame_of(content));
    read(still, still);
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
}  // namespace lockstep::video
