// Prints docs/metrics.md from the metrics' own tables.
#include <fmt/format.h>

#include <string>

#include "metrics/metric.h"

namespace lockstep {
namespace {

constexpr std::string_view kIntroduction = R"(# Metrics and their options

<!-- Written from the option tables by: cmake --build build --target metrics_page -->

Add a metric with `--feature NAME` or `--feature NAME:KEY=VALUE:KEY=VALUE`. Set an option of a model's metric with
`-m version=vmaf_v0.6.1:NAME.KEY=VALUE`. An option goes by its name or its alias, and does the same on every back end.

A value out of range or an unknown option is an error. Numbers keep six digits, as in libvmaf.

An option marked "in key" changes the log's keys when it leaves its default: `adm:egl=1` writes `integer_adm2_egl_1`.
Some outputs appear only with certain options, such as `debug`.
)";

std::string code(std::string_view text) { return text.empty() ? "" : fmt::format("`{}`", text); }

std::string escaped(std::string_view text) {
  std::string result;
  for (const char letter : text) {
    if (std::string_view("|*<\\").find(letter) != std::string_view::npos) result += '\\';
    result += letter;
  }
  return result;
}

void print_metric(const Metric& metric) {
  fmt::print("\n## {}\n\n{}\n", metric.name, escaped(metric.summary));
  if (!metric.outputs.empty()) fmt::print("\nOutputs:");
  for (const Output& output : metric.outputs) {
    fmt::print(" {}{}", code(output.log_name), &output == &metric.outputs.back() ? ".\n" : ",");
  }
  if (metric.options.empty()) return;
  fmt::print(
      "\n| Option | Alias | Values | Default | In key | Meaning |\n| --- | --- | --- | --- | --- | --- |\n");
  for (const OptionSpec& option : metric.options) {
    fmt::print("| {} | {} | {} | {} | {} | {} |\n", code(option.name), code(option.alias),
               describe_range(option), describe_default(option), option.in_key ? "yes" : "no",
               escaped(option.help));
  }
}

}  // namespace
}  // namespace lockstep

int main() {
  fmt::print("{}", lockstep::kIntroduction);
  for (const lockstep::Metric* metric : lockstep::all_metrics()) lockstep::print_metric(*metric);
}
