// Tests the limits of playlists. tests/decoder/test_playlists.py tests real ones, through the command.
#include "video/playlist/playlist.h"

#include <fmt/format.h>

#include "model/support.h"

namespace lockstep::playlist {
namespace {

using testing::HasSubstr;

std::string repeated(std::string_view text, int count) {
  std::string all;
  for (int i = 0; i < count; ++i) all += text;
  return all;
}

std::string period_with(std::string_view media, std::string_view id = "v") {
  return fmt::format(
      R"(<Period duration="PT100S"><AdaptationSet contentType="video"><Representation id="{}">)"
      R"(<SegmentTemplate duration="1" media="{}"/></Representation></AdaptationSet></Period>)",
      id, media);
}

// The playlist gets a bare name, and thus has an empty folder.
std::string error_reading(const std::string& name, const std::string& text) {
  constexpr size_t kKibibytesOfNames = 16;
  const ScratchFolder folder;
  folder.write(name, text);
  const std::filesystem::path before = std::filesystem::current_path();
  std::filesystem::current_path(folder.path());
  std::string error = error_of([&] { read_variants(name, /*root=*/"", kKibibytesOfNames); });
  std::filesystem::current_path(before);
  return error;
}

std::string error_in_mpd(const std::string& periods) {
  return error_reading("a.mpd", "<MPD>" + periods + "</MPD>");
}

TEST(Playlists, NamesMayNotBeEmpty) {
  EXPECT_THAT(error_reading("a.m3u8", "#EXTM3U\n?token\n#EXT-X-ENDLIST"), HasSubstr("a name in it is empty"));
  EXPECT_THAT(error_in_mpd(period_with("")), HasSubstr("a name in it is empty"));
}

TEST(Playlists, FewLinesMayNotStandForEndlessNames) {
  EXPECT_EQ(error_in_mpd(period_with("$Number$")), "(no error)");
  EXPECT_THAT(error_in_mpd(period_with(repeated("a", 200) + "$Number$")), HasSubstr("16 KiB of file names"));
  EXPECT_THAT(error_in_mpd(period_with(repeated("$RepresentationID$", 20'000), repeated("v", 100'000))),
              HasSubstr("8192 bytes in a name"));
  const std::string header = "#EXTM3U\n#EXT-X-MAP:URI=" + repeated("a", 200) + "\n";
  EXPECT_THAT(error_reading("a.m3u8", header + repeated("#EXT-X-DISCONTINUITY\nb\n", 100) + "#EXT-X-ENDLIST"),
              HasSubstr("16 KiB of file names"));
}

TEST(Playlists, ElementsMayNotHaveEndlessChildren) {
  EXPECT_THAT(error_in_mpd(repeated(period_with("a"), 5000)), HasSubstr("4096 elements in one MPD"));
  EXPECT_THAT(error_in_mpd("<Period><AdaptationSet>" + repeated("<Representation/>", 5000) +
                           "</AdaptationSet></Period>"),
              HasSubstr("4096 elements in one AdaptationSet"));
}

}  // namespace
}  // namespace lockstep::playlist
