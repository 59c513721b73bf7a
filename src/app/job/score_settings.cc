#include "app/job/score_settings.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "engine/request.h"

namespace lockstep::job {
namespace {

// The size and depth of an encode describe the video and not the measurement, and a path only says where to
// write.
void add_options(std::set<std::string>& words, std::string_view prefix, const Metric& metric,
                 const OptionValues& options) {
  const OptionMap changed = options.changed();
  for (const OptionSpec& spec : metric.options) {
    if (spec.only_adds_outputs || spec.name.starts_with("enc_") || spec.name.ends_with("_path")) continue;
    if (const auto option = changed.find(spec.name); option != changed.end())
      words.insert(fmt::format("{}{}={}", prefix, spec.name, option->second));
  }
}

std::set<std::string> settings_of(const Model& model) {
  std::set<std::string> words;
  if (model.has_transform()) words.emplace("enable_transform");
  if (!model.has_clip()) words.emplace("disable_clip");
  for (const ModelInput& input : model.inputs()) {
    if (const Metric* metric = find_output(input.output).metric) {
      const OptionValues options(metric->name, metric->options, input.options, ignore_warning);
      add_options(words, fmt::format("{}.", metric->name), *metric, options);
    }
  }
  return words;
}

}  // namespace

std::map<std::string, std::string> describe_score_settings(const Rendition& rendition) {
  std::map<std::string, std::string> settings;
  const auto put = [&](const std::string& score, const std::set<std::string>& words) {
    if (!words.empty()) settings.emplace(score, fmt::to_string(fmt::join(words, ":")));
  };
  for (const Model& model : rendition.models) {
    const std::set<std::string> words = settings_of(model);
    for (const std::string& score : columns_of(model)) put(score, words);
  }
  for (const auto& request : rendition.features.requests()) {
    const OptionValues options = request->options_for(rendition.measured);
    std::set<std::string> words;
    add_options(words, "", *request->metric, options);
    if (words.empty()) continue;
    for (const Output& output : request->metric->outputs) {
      const std::string score = column_names(output, options).log_name;
      if (std::ranges::any_of(rendition.columns,
                              [&](const auto& column) { return column.names.log_name == score; }))
        put(score, words);
    }
  }
  return settings;
}

}  // namespace lockstep::job
