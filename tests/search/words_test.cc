// Tests command lines, and the settings that go into them.
#include <gmock/gmock.h>

#include "app/search/encoders.h"
#include "app/search/ffmpeg_program.h"
#include "app/search/shell_words.h"
#include "core/usage_error.h"

namespace lockstep::search {
namespace {

using testing::ElementsAre;

TEST(Words, AreSplitAtBlanksOutsideQuotes) {
  EXPECT_THAT(split_words("  -preset\tslow\n"), ElementsAre("-preset", "slow"));
  EXPECT_THAT(split_words(R"(-metadata title="it's $HOME" '' -vf select=gt(n\,1))"),
              ElementsAre("-metadata", "title=it's $HOME", "", "-vf", R"(select=gt(n\,1))"));
  EXPECT_THROW(split_words("-tune 'film"), UsageError);
}

TEST(Banners, GiveTheVersionOfLibavformat) {
  EXPECT_EQ(libavformat_version("  libavformat    58.  9.100 / 58.  9.100"), std::pair(58, 9));
  EXPECT_EQ(libavformat_version("libavformat" + std::string(1 << 20, ' ')), libavformat_version(""));
}

TEST(Encoders, SettingsStayOnTheirGrid) {
  const Encoder x264 = encoder_for({.encoder = "libx264"});
  EXPECT_EQ(x264.describe(x264.levels.at_most(23.3, 0.1)), "crf 23.3");
  EXPECT_EQ(x264.describe(x264.levels.at_most(23.39, 0.1)), "crf 23.3");
  EXPECT_EQ(x264.describe(x264.levels.nearest(99, 1)), "crf 51");
}

TEST(Encoders, HigherSettingsMayBeBetter) {
  const Encoder encoder = encoder_for({.encoder = "hevc_videotoolbox",
                                       .quality_flag = "-q:v",
                                       .quality_range = {{0, 100}},
                                       .higher_is_better = true});
  EXPECT_EQ(encoder.describe(encoder.levels.best), "q:v 100");
  EXPECT_EQ(encoder.describe(encoder.levels.worst), "q:v 0");
  EXPECT_THROW(encoder_for({.encoder = "hevc_videotoolbox"}), UsageError);
}

}  // namespace
}  // namespace lockstep::search
