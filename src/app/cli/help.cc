#include "app/cli/help.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <ranges>
#include <span>

#include "app/options/subcommands.h"
#include "core/nearest_name.h"
#include "core/text.h"
#include "core/usage_error.h"
#include "metrics/metric.h"

namespace lockstep::cli {
namespace {

using options::Action;

constexpr size_t kLineWidth = 100;
constexpr size_t kFlagHelpColumn = 28;
constexpr size_t kSummaryColumn = 18;
constexpr size_t kOptionHelpColumn = 6;

constexpr Message kUnknownTopic{
    Severity::kError, "unknown_topic",
    R"(there is no help on "{topic}"; the nearest topic is `vmaf help {nearest}`)"};

constexpr std::string_view kScoreUsage = "vmaf -r REFERENCE -d DISTORTED... [FLAG]...";

constexpr std::string_view kScoreExamples = R"(Examples:
  vmaf -r source.mkv -d encode.mp4                       # print the mean VMAF score, 0 to 100
  vmaf -r source.mkv -d encode.mp4 -o log.json           # log the scores of every frame
  vmaf -r source.mkv -d encode.mp4 --fail_below 93       # exit with 3 if the mean is lower
  vmaf -r source.mkv -d 1080p.mp4 720p.mp4 --html report.html      # compare encodes on one page
  vmaf -r ref.yuv -d dis.yuv -w 1920 -h 1080 -p 420 -b 10          # read raw video
)";

struct SubcommandHelp {
  std::string_view name;
  std::string_view operands;
  std::string_view summary;
  std::string_view examples;
  std::string_view description;
};

constexpr std::array<SubcommandHelp, 5> kSubcommandHelp{{
    {"search", "-r SOURCE --target SCORE --encoder NAME [FLAG]...",
     "find the CRF, or other quality setting, that reaches a score",
     R"(  vmaf search -r film.mkv --target 93 --encoder libx264 --encoder_args '-preset slow'
  vmaf search -r film.mkv --target ssimulacra2:80 --encoder libsvtav1 --encode film_av1.mkv)",
     "Finds the cheapest quality setting that reaches a score, by encoding with your ffmpeg.\n"
     "The exit status is 3 if the target is out of reach."},
    {"ladder", "-r SOURCE --encoder NAME [FLAG]...", "propose the sizes and bitrates of a streaming ladder",
     R"(  vmaf ladder -r film.mkv --encoder libx264 --html ladder.html
  vmaf ladder -r film.mkv --encoder libx265 --sizes 1080,720,432 --bitrates 500k,1.5M,4M)",
     "Finds which size gives the best score at each bitrate, and proposes the rungs of a ladder."},
    {"compare", "SUMMARY... --anchor GROUP [FLAG]...",
     "give the bitrate that one encoder saves over another (BD-rate)",
     R"(  vmaf -r film.mkv -d x264/*.mp4 av1/*.mp4 --summary film.json
  vmaf compare film.json --anchor h264 --html comparison.html
  vmaf compare results --group encoder --anchor x264)",
     "Gives the BD-rate and BD-quality of each group of encodes against the anchor.\n"
     "A SUMMARY is a file that --summary wrote, or the folder that vmaf-batch wrote."},
    {"merge", "CHUNK... [FLAG]...", "join the parts of a clip that were scored separately with --chunk",
     R"(  vmaf -r source.mkv -d encode.mp4 --range 0:1000 --chunk first.chunk
  vmaf -r source.mkv -d encode.mp4 --range 1000: --chunk rest.chunk
  vmaf merge first.chunk rest.chunk -o log.json --html report.html)",
     "Joins the files that --chunk wrote, and gives the scores of one run over the whole clip."},
    {"parity", "[--backend NAME]... [--metric NAME]... [-r FILE -d FILE] [FLAG]...",
     "check that this machine's CPU and GPUs give the right scores",
     R"(  vmaf parity                                  # check the CPU, and the first GPU of each back end
  vmaf parity --backend vulkan --metric adm    # check one metric on one back end
  vmaf parity -r ref.y4m -d dis.y4m --json     # use the first frames of your own videos)",
     "Runs every option of every metric, and the scaler, on each back end, and compares the results with\n"
     "those of the plain CPU code. The exit status is 1 if anything fails."},
}};

constexpr std::string_view kModelSyntax = R"(
A MODEL is items joined by colons, such as vmaf_v0.6.1:name=phone:enable_transform
  NAME, version=NAME        a built-in model
  auto                      the v1 or HDR model that suits the size and the frame rate
  FILE.json, path=FILE      a model file; put it in quotes if it has a colon
  name=NAME                 its column in the log (default: vmaf)
  enable_transform          apply the model's transform, as for phone scores
  disable_clip              let scores leave the model's range
  METRIC.KEY=VALUE          set an option of one of its metrics
)";

constexpr std::string_view kMetricSyntax = R"(
--feature NAME:KEY=VALUE:... adds a metric with options, as in --feature psnr:enable_mse=true.
NAME_BACKEND, such as adm_cuda, runs it on that back end. `vmaf help NAME` lists its options.
)";

// Lays out a term and its description, which starts at `column` and wraps at kLineWidth. A term that reaches
// the column gets a line of its own, since help2man needs two blanks before a description.
std::string entry(std::string_view term, std::string_view description, size_t column) {
  std::string text;
  std::string line(term);
  const auto end_line = [&] { text += std::exchange(line, "") + "\n"; };
  if (line.size() + 2 > column) end_line();
  for (const auto word : std::views::split(description, ' ')) {
    if (line.size() > column && line.size() + 1 + word.size() > kLineWidth) end_line();
    line.resize(std::max(line.size() + 1, column), ' ');
    line.append(word.begin(), word.end());
  }
  return text + line + "\n";
}

std::string describe_flags(std::span<const options::FlagGroup> groups) {
  std::string text;
  for (const options::FlagGroup& group : groups) {
    text += fmt::format("\n{}:\n", group.title);
    for (const options::Flag& flag : group.flags) {
      const std::string letter = flag.letter != 0 ? fmt::format("-{},", flag.letter) : "";
      text +=
          entry(fmt::format("  {:3} --{}{}{}", letter, flag.name, flag.value.empty() ? "" : " ", flag.value),
                flag.help, kFlagHelpColumn);
    }
  }
  return text;
}

// Scripts read this list: a model that can be used has a line of two blanks and its name.
std::string describe_models() {
  std::string text = fmt::format("{}\nBuilt-in models:\n", kModelSyntax);
  for (const std::string_view version : model_versions()) {
    text += fmt::format("  {}{}\n", version,
                        model_available(version) ? "" : " (absent: set VMAF_MODELS to its folder)");
  }
  return text;
}

std::string list_metrics() {
  std::string text = fmt::format("{}\nMetrics:\n", kMetricSyntax);
  for (const Metric* metric : all_metrics())
    text += entry(fmt::format("  {}", metric->name), metric->summary, kSummaryColumn);
  return text;
}

std::string describe_metric(const Metric& metric) {
  std::string text = fmt::format("{}: {}\n", metric.name, metric.summary);
  for (const OptionSpec& option : metric.options) {
    text += entry(fmt::format("  {}{}{} ({}; default {})", option.name, option.alias.empty() ? "" : ", ",
                              option.alias, describe_range(option), describe_default(option)),
                  option.help, kOptionHelpColumn);
  }
  return text;
}

// A topic prints the groups of flags that name it, and then its `appendix`, if it has one.
struct Topic {
  std::string_view name;
  std::string_view summary;
  std::string (*appendix)() = nullptr;
};

constexpr std::array<Topic, 6> kTopics{{
    {"inputs", "raw video, skipping and pairing frames, scaling, cropping and colour"},
    {"models", "the built-in models, their settings, and presets", describe_models},
    {"metrics", "the metrics for --feature; `vmaf help psnr` gives the options of one", list_metrics},
    {"outputs", "logs, summaries, reports, heat maps, limits and baselines"},
    {"chunks", "scoring a clip in parts, for vmaf merge"},
    {"hardware", "threads, GPUs and instruction sets"},
}};
constexpr std::string_view kEveryTopic = "all";

std::string describe_topic(const Topic& topic) {
  std::vector<options::FlagGroup> groups = options::flag_groups();
  std::erase_if(groups, [&](const options::FlagGroup& group) { return group.help_topic != topic.name; });
  return describe_flags(groups) + (topic.appendix != nullptr ? topic.appendix() : "");
}

std::string list_subcommands() {
  std::string text = "\nSubcommands, each with its own --help:\n";
  for (const SubcommandHelp& help : kSubcommandHelp)
    text += entry(fmt::format("  vmaf {}", help.name), help.summary, kFlagHelpColumn);
  return text;
}

std::string overview() {
  const options::FlagGroup common{
      "Common flags", options::flags_named({"reference", "distorted", "model", "feature", "output", "summary",
                                            "html", "fail_below", "backend", "quiet", "version"})};
  std::string text = fmt::format("{}\nUsage: {}\n{}{}\nMore help:\n", kScoreExamples, kScoreUsage,
                                 describe_flags({&common, 1}), list_subcommands());
  for (const Topic& topic : kTopics)
    text += entry(fmt::format("  vmaf help {}", topic.name), topic.summary, kFlagHelpColumn);
  return text + entry(fmt::format("  vmaf help {}", kEveryTopic),
                      "all of these, and the options of every metric", kFlagHelpColumn);
}

// help2man makes the man page of this text, and takes its synopsis from the lines of usage.
std::string describe_everything() {
  std::string text = fmt::format("Usage: {}\n", kScoreUsage);
  for (const SubcommandHelp& help : kSubcommandHelp)
    text += fmt::format("  or:  vmaf {} {}\n", help.name, help.operands);
  text +=
      "  or:  vmaf help [TOPIC]\n\nScores a distorted video against its reference.\n" + list_subcommands();
  for (const Topic& topic : kTopics) text += describe_topic(topic);
  text += "\nThe options of each metric:\n";
  for (const Metric* metric : all_metrics()) text += "\n" + describe_metric(*metric);
  return text;
}

// Returns null for scoring and for `vmaf help`, which the overview describes.
const SubcommandHelp* help_of(Action subcommand) {
  const auto* found = std::ranges::find(kSubcommandHelp, subcommand, [](const SubcommandHelp& help) {
    return options::subcommand_named(help.name);
  });
  return found != kSubcommandHelp.end() ? found : nullptr;
}

[[noreturn]] void refuse_topic(std::string_view topic) {
  std::vector<std::string_view> known{kEveryTopic};
  for (const Topic& other : kTopics) known.push_back(other.name);
  for (const SubcommandHelp& help : kSubcommandHelp) known.push_back(help.name);
  for (const Metric* metric : all_metrics()) known.push_back(metric->name);
  fail_usage(kUnknownTopic, topic, nearest_name(lower_case(topic), known));
}

}  // namespace

std::string usage_text(Action subcommand) {
  if (subcommand == Action::kHelp) return "Usage: vmaf help [TOPIC]\n`vmaf --help` lists the topics.";
  const SubcommandHelp* help = help_of(subcommand);
  if (help == nullptr) return fmt::format("Usage: {}\n`vmaf --help` has examples and flags.", kScoreUsage);
  return fmt::format("Usage: vmaf {0} {1}\n`vmaf {0} --help` has examples and flags.", help->name,
                     help->operands);
}

std::string help_text(Action subcommand) {
  const SubcommandHelp* help = help_of(subcommand);
  if (help == nullptr) return overview();
  return fmt::format("Examples:\n{}\n\nUsage: vmaf {} {}\n\n{}\n{}", help->examples, help->name,
                     help->operands, help->description, describe_flags(options::flag_groups_of(subcommand)));
}

std::string topic_text(std::string_view topic) {
  if (topic == kEveryTopic) return describe_everything();
  // Each part of a topic starts with an empty line, which the first does not need.
  if (const auto* found = std::ranges::find(kTopics, topic, &Topic::name); found != kTopics.end())
    return describe_topic(*found).substr(1);
  if (const Action subcommand = options::subcommand_named(topic); subcommand != Action::kScore)
    return help_text(subcommand);
  if (const Metric* metric = find_metric(topic)) return describe_metric(*metric);
  refuse_topic(topic);
}

}  // namespace lockstep::cli
