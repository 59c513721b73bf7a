#include <utility>

#include "video/read/y4m_header.h"
#include "video/videos.h"

namespace lockstep::video {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Y4m = InputTest;

TEST_F(Y4m, ReadsEveryLayoutAtEvenOddAndPackedSizes) {
  const std::vector<std::pair<std::string, Format>> layouts{
      {"", {}},
      {" C420", {}},
      {" C420jpeg", {}},
      {" C420mpeg2", {}},
      {" C420paldv", {}},
      {" C422", {.chroma = Chroma::k422}},
      {" C444", {.chroma = Chroma::k444}},
      {" Cmono", {.chroma = Chroma::k400}},
      {" C420p9", {.depth = 9}},
      {" C420p10 XYSCSS=444", {.depth = 10}},
      {" XYSCSS=420P10", {.depth = 10}},
      {" C422p12", {.depth = 12, .chroma = Chroma::k422}},
      {" C444p14", {.depth = 14, .chroma = Chroma::k444}},
      {" C420p16", {.depth = 16}},
      {" Cmono10", {.depth = 10, .chroma = Chroma::k400}}};
  for (auto [tag, wanted] : layouts) {
    for (const auto& [width, height] :
         {std::pair{18, 20}, {65, 17}, {64, 4}, {1, 1}, {33, 1101}, {512, 301}}) {
      wanted.width = width;
      wanted.height = height;
      const std::string tags = "W" + std::to_string(width) + " H" + std::to_string(height) + tag;
      const std::string video = y4m_video(tags, wanted, 2);
      for (const bool luma : {false, true}) {
        luma_only = luma;
        read(video, video);
        EXPECT_EQ(format, wanted) << tags;
        EXPECT_TRUE(reference == expected_frames(wanted, 2, 0, luma ? 1 : 3)) << tags;
        EXPECT_THAT(warnings, IsEmpty()) << tags;
      }
    }
  }
}

TEST_F(Y4m, SkipsAlpha) {
  const Format full{18, 20, 8, Chroma::k444};
  const std::string alpha(size_t{18} * 20, '\xff');
  read("YUV4MPEG2 W18 H20 C444alpha\nFRAME\n" + stored_frame(full, 0) + alpha + "FRAME\n" +
           stored_frame(full, 1) + alpha,
       y4m_video("W18 H20 C444", full, 2));
  EXPECT_EQ(reference, expected_frames(full, 2));
}

TEST_F(Y4m, HarmlessSpellingsReadAsTheCleanFile) {
  for (const std::string& video :
       {y4m_video("C420  H20 Zfuture W18 I? F0:0 A0:0 ", kSmall, 2),
        y4m_video("W18 H20 C420\r", kSmall, 2, "FRAME\r\n"), small_y4m(2, " X" + std::string(4000, 'x')),
        y4m_video("W18 H20", kSmall, 2, "FRAME X" + std::string(4000, 'x') + "\n"), small_y4m(2) + "\n",
        small_y4m(2, " XLENGTH=2 XCOLORRANGE=LIMITED"),
        small_y4m(1) + small_y4m(0) + "FRAME\n" + stored_frame(kSmall, 1)}) {
    read(small_y4m(2, " F25:1"), video);
    EXPECT_EQ(distorted, expected_frames(kSmall, 2)) << video.substr(0, 40);
    EXPECT_THAT(warnings, IsEmpty());
  }
}

TEST_F(Y4m, RefusesBadHeadersByName) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"YUV4MPEG2 H20\n", "no W"},
      {"YUV4MPEG2 W18\n", "no H"},
      {"YUV4MPEG2 W0 H20\n", "1 to 32768"},
      {"YUV4MPEG2 W-4 H20\n", "1 to 32768"},
      {"YUV4MPEG2 W99999999999 H20\n", "1 to 32768"},
      {"YUV4MPEG2 W32768 H32768\n", "268435456"},
      {"YUV4MPEG2 W18 H20 C411\n", "\"411\" is not supported"},
      {"YUV4MPEG2 W18 H20 C420p32\n", "8 to 16 bits"},
      {"YUV4MPEG2 W18 H20 Ix\n", "\"Ix\""},
      {"YUV4MPEG2 W18 H2", "header is cut short"},
      {small_y4m(1, " X" + std::string(4096, 'x')), "limit of 4096"},
      {"", "is empty"},
      {"hello", "give -w, -h, -p and -b"}};
  for (const auto& [video, cause] : cases) {
    EXPECT_THAT(error_reading(small_y4m(1), video),
                AllOf(HasSubstr(settings.distorted[0]), HasSubstr(cause)));
  }
}

TEST(Y4mHeader, NeedsItsWholeSignature) {
  for (const char* line : {"", "YUV4", "YUV4MPEG3 W18 H20"}) {
    EXPECT_THAT(error_of([&] { parse_y4m_header(line); }), HasSubstr("does not start with YUV4MPEG2"));
  }
}

TEST_F(Y4m, NamesTheDamagedFrame) {
  const std::string whole = small_y4m(3);
  const std::vector<std::pair<std::string, std::string>> cases{
      {whole.substr(0, whole.size() - 1), "cut short after 539 of its 540 bytes"},
      {small_y4m(2) + "FRA", "FRAME line is cut short"},
      {small_y4m(2) + "FRAME\n", "after 0 of"},
      {small_y4m(2) + "rubbish", "where FRAME should be"},
      {small_y4m(2) + "FRAME " + std::string(5000, 'x'), "limit of 4096"},
      {small_y4m(2) + small_y4m(1, " F30:1"), "second header"}};
  luma_only = true;
  for (const auto& [video, cause] : cases) {
    EXPECT_THAT(error_reading(whole, video), AllOf(HasSubstr("dis\", frame 2:"), HasSubstr(cause)));
    EXPECT_THAT(error_reading(video, video), AllOf(HasSubstr("ref\", frame 2:"), HasSubstr(cause)));
  }
}

TEST_F(Y4m, WarnsIfFewerFramesArriveThanPromised) {
  read(small_y4m(2, " XLENGTH=3"), small_y4m(2));
  EXPECT_THAT(warnings, ElementsAre("fewer_frames_than_promised"));
}

TEST_F(Y4m, AHugeLengthPromisesNothing) {
  for (const std::string length :
       {"4294967295", "9223372036854775807", "18446744073709551615", "99999999999999999999"}) {
    const std::string video = small_y4m(2, " XLENGTH=" + length);
    read(video + video, small_y4m(4));
    EXPECT_EQ(reference.size(), 4);
    EXPECT_THAT(warnings, IsEmpty()) << length;
  }
}

TEST_F(Y4m, FindsOneSampleAboveTheMaximumInAnyPlace) {
  const Format deep{600, 300, 10};
  const std::string clean = y4m_video("W600 H300 C420p10", deep, 2);
  const size_t luma = clean.size() - stored_frame(deep, 1).size();
  const std::vector<std::pair<size_t, std::string>> places{{luma, "row 0 of Y"},
                                                           {luma + size_t{2} * 600 * 300 - 2, "row 299 of Y"},
                                                           {clean.size() - 2, "row 149 of Cr"}};
  threads = 4;
  for (const auto& [offset, place] : places) {
    EXPECT_THAT(error_reading(clean, std::string(clean).replace(offset, 2, {"\x00\x04", 2})),
                HasSubstr("frame 1: " + place + " has the sample 1024, above the 10-bit maximum of 1023"));
  }
}

}  // namespace
}  // namespace lockstep::video
