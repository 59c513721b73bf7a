#include "app/cli/help.h"

#include <fmt/format.h>

#include "app/options/flags.h"
#include "metrics/metric.h"

namespace lockstep::cli {
namespace {

constexpr std::string_view kPurpose = R"(
Scores a distorted video against its reference. `vmaf merge CHUNK...` joins chunks, with the flags
for output and reports. `vmaf parity` checks that the back ends agree.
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

std::string describe_flags() {
  std::string text;
  for (const options::FlagGroup& group : options::flag_groups()) {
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

}  // namespace

std::string help_text() {
  return fmt::format("{}\n{}{}{}{}{}", kUsage, kPurpose, describe_flags(), kModelSyntax, describe_models(),
                     describe_metrics());
}

}  // namespace lockstep::cli
