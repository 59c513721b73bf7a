#include "app/cli/help.h"

#include <fmt/format.h>

#include "app/options/search_flags.h"
#include "metrics/metric.h"

namespace lockstep::cli {
namespace {

constexpr std::string_view kPurpose = R"(
Scores a distorted video against its reference. `vmaf merge CHUNK...` joins chunks, with the flags
for output and reports. `vmaf parity` checks that the back ends agree. `vmaf search`, `vmaf ladder`
and `vmaf compare` find a CRF, the rungs and a BD-rate; each has a --help of its own.
)";

constexpr std::string_view kSearchHelp =
    R"(Usage: vmaf search -r SOURCE --target SCORE --encoder NAME [FLAG]...

Finds the cheapest quality setting that reaches a score, by encoding with your ffmpeg.
The exit status is 3 if the target is out of reach.

  vmaf search -r film.mkv --target 93 --encoder libx264 --encoder_args '-preset slow'
  vmaf search -r film.mkv --target ssimulacra2:80 --encoder libsvtav1 --encode film_av1.mkv
)";

constexpr std::string_view kLadderHelp = R"(Usage: vmaf ladder -r SOURCE --encoder NAME [FLAG]...

Finds which size gives the best score at each bitrate, and proposes the rungs of a ladder.

  vmaf ladder -r film.mkv --encoder libx264 --html ladder.html
  vmaf ladder -r film.mkv --encoder libx265 --sizes 1080,720,432 --bitrates 500k,1.5M,4M
)";

constexpr std::string_view kCompareHelp = R"(Usage: vmaf compare SUMMARY... --anchor GROUP [FLAG]...

Gives the BD-rate and BD-quality of each group of encodes against the anchor.
A SUMMARY is a file of --summary, or the folder of vmaf-batch.

  vmaf -r film.mkv -d x264/*.mp4 av1/*.mp4 --summary film.json
  vmaf compare film.json --anchor h264 --html comparison.html
  vmaf compare results --group encoder --anchor x264
)";

constexpr std::string_view kModelSyntax = R"(
A MODEL is items joined by colons, such as vmaf_v0.6.1:name=phone:enable_transform
  NAME, version=NAME          a built-in model
  auto                        the v1 or HDR model that suits the size and the frame rate
  FILE.json, path=FILE        a model file; put it in quotes if it has a colon
  name=NAME                   its column in the log (default: vmaf)
  enable_transform            apply the model's transform, as for phone scores
  disable_clip                let scores leave the model's range
  METRIC.KEY=VALUE            set an option of one of its metrics
)";

std::string describe_flags(const std::vector<options::FlagGroup>& groups) {
  std::string text;
  for (const options::FlagGroup& group : groups) {
    text += fmt::format("\n{}:\n", group.title);
    for (const options::Flag& flag : group.flags) {
      const std::string letter = flag.letter != 0 ? fmt::format("-{},", flag.letter) : "";
      text +=
          fmt::format("  {:3} {:23} {}\n", letter, fmt::format("--{} {}", flag.name, flag.value), flag.help);
    }
  }
  return text;
}

std::string describe_models() {
  std::string text = "\nBuilt-in models:\n";
  for (const std::string_view version : model_versions()) {
    text += fmt::format("  {}{}\n", version,
                        model_available(version) ? "" : " (absent: set VMAF_MODELS to its folder)");
  }
  return text;
}

std::string describe_metrics() {
  std::string text =
      "\nMetrics and their options. NAME_BACKEND, such as adm_cuda, runs a metric on that back end.\n";
  for (const Metric* metric : all_metrics()) {
    text += fmt::format("\n{}: {}\n", metric->name, metric->summary);
    for (const OptionSpec& option : metric->options) {
      text +=
          fmt::format("  {}{}{} ({}; default {})\n      {}\n", option.name, option.alias.empty() ? "" : ", ",
                      option.alias, describe_range(option), describe_default(option), option.help);
    }
  }
  return text;
}

std::string_view introduction(options::Action subcommand) {
  using enum options::Action;
  return subcommand == kSearch ? kSearchHelp : (subcommand == kLadder ? kLadderHelp : kCompareHelp);
}

}  // namespace

std::string_view usage_text(std::string_view first_word) {
  const std::optional<options::Action> subcommand = options::search_subcommand(first_word);
  if (!subcommand) return kUsage;
  const std::string_view text = introduction(*subcommand);
  return text.substr(0, text.find('\n'));
}

std::string help_text(options::Action subcommand) {
  if (subcommand != options::Action::kScore)
    return std::string(introduction(subcommand)) + describe_flags(options::search_flag_groups(subcommand));
  return fmt::format("{}\n{}{}{}{}{}", kUsage, kPurpose, describe_flags(options::flag_groups()), kModelSyntax,
                     describe_models(), describe_metrics());
}

}  // namespace lockstep::cli
