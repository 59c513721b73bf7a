// Tests the overview, the topics and each subcommand's own help.
#include <sstream>
#include <string>
#include <vector>

#include "cli/command.h"

namespace lockstep {
namespace {

using testing::AllOf;
using testing::Each;
using testing::HasSubstr;
using testing::Le;
using testing::Not;
using testing::SizeIs;
using testing::StartsWith;

constexpr size_t kMostColumns = 100;
constexpr size_t kTwoScreens = 50;

std::vector<std::string> lines_of(const std::string& text) {
  std::istringstream stream(text);
  std::vector<std::string> lines;
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

class Help : public CommandTest {
 protected:
  std::string printed_by(const std::string& line) {
    EXPECT_EQ(shell(line), 0) << line << ": " << err;
    return out;
  }
};

TEST_F(Help, TheOverviewBeginsWithExamplesAndFitsTwoScreens) {
  const std::string overview = printed_by("vmaf --help");
  EXPECT_THAT(overview, AllOf(StartsWith("Examples:\n  vmaf -r "), HasSubstr("--fail_below LIMIT")));
  EXPECT_THAT(lines_of(overview), AllOf(SizeIs(Le(kTwoScreens)), Each(SizeIs(Le(kMostColumns)))));
  EXPECT_EQ(printed_by("vmaf help"), overview);
}

TEST_F(Help, EachTopicThatTheOverviewNamesIsPartOfAll) {
  const std::string all = printed_by("vmaf help all");
  const std::vector<std::string> topics =
      lines_of(printed_by(R"(vmaf --help | sed -n 's/^  vmaf help \([a-z]*\) .*/\1/p')"));
  ASSERT_GT(topics.size(), 1U);
  for (const std::string& topic : topics) {
    const std::string text = printed_by("vmaf help " + topic);
    EXPECT_THAT(all, HasSubstr(text)) << topic;
    if (topic == "all") continue;
    EXPECT_THAT(lines_of(text), Each(SizeIs(Le(kMostColumns)))) << topic;
  }
}

// A group of flags that names no topic would be missing from every help.
TEST_F(Help, AllHasEachGroupOfFlags) {
  const std::string all = printed_by("vmaf help all");
  for (const char* flag : {"--width N", "--frame_cnt N", "--aom_ctc VERSION", "--color_trc_dist NAME",
                           "--precision P", "--max_drop LIMIT", "--match_from CHUNK", "--cpumask BITS"})
    EXPECT_THAT(all, HasSubstr(flag));
}

TEST_F(Help, ModelsAndMetricsHaveTopics) {
  EXPECT_THAT(printed_by("vmaf help models"), HasSubstr("\n  vmaf_estimate\n"));
  EXPECT_THAT(printed_by("vmaf help metrics"), AllOf(HasSubstr("\n  psnr "), Not(HasSubstr("min_sse"))));
  const std::string psnr = printed_by("vmaf help psnr");
  EXPECT_THAT(psnr, AllOf(StartsWith("psnr: "), HasSubstr("min_sse"), Not(HasSubstr("motion"))));
  EXPECT_EQ(printed_by("vmaf --help psnr"), psnr);
}

TEST_F(Help, ASubcommandListsOnlyItsOwnFlags) {
  struct Case {
    std::string subcommand;
    std::string own_flag;
    std::string foreign_flag;
  };
  for (const auto& [subcommand, own_flag, foreign_flag] : {Case{"search", "--per_scene", "--rungs"},
                                                           {"ladder", "--rungs N", "--per_scene"},
                                                           {"compare", "--group RULE", "--threads"},
                                                           {"merge", "--fail_below LIMIT", "--threads"},
                                                           {"parity", "--device N", "--threads"}}) {
    const std::string text = printed_by("vmaf " + subcommand + " --help");
    EXPECT_THAT(text, AllOf(StartsWith("Examples:\n"), HasSubstr("Usage: vmaf " + subcommand),
                            HasSubstr(own_flag), Not(HasSubstr(foreign_flag))));
    EXPECT_THAT(lines_of(text), Each(SizeIs(Le(kMostColumns))));
    EXPECT_EQ(printed_by("vmaf help " + subcommand), text);
  }
}

TEST_F(Help, AMistakeSaysWhatToType) {
  for (const auto& [line, cure] : {std::pair{"vmaf help modles", "`vmaf help models` [unknown_topic]"},
                                   {"vmaf help PSNR", "`vmaf help psnr`"},
                                   {"vmaf help inputs models", "one topic"},
                                   {"vmaf serach --target 93", "`vmaf search` [unknown_subcommand]"},
                                   {"vmaf -h", "for help, type --help"},
                                   {"vmaf merge", "`vmaf merge --help`"}}) {
    EXPECT_EQ(shell(line), 1) << line;
    EXPECT_THAT(err, HasSubstr(cure));
    EXPECT_EQ(out, "");
  }
}

}  // namespace
}  // namespace lockstep
