#include "app/report/baseline.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "app/report/read_summary.h"
#include "app/report/results.h"
#include "app/report/summary.h"
#include "core/fail.h"
#include "core/within.h"

namespace lockstep::report {
namespace {

using Json = nlohmann::ordered_json;

constexpr Message kOtherSettings{
    Severity::kError, "baseline_differs",
    R"(the baseline "{path}" has {theirs}, and this run has {ours}, so their scores do not compare; give both runs the same flags)"};
constexpr Message kNoTwin{
    Severity::kError, "baseline_lacks_rendition",
    R"(the baseline "{path}" has no rendition "{name}", only {names}; give the video one of those names, or set drops for the others alone, as in --max_drop 0.5@NAME)"};
constexpr Message kAbsent{
    Severity::kWarning, "baseline_has_more",
    R"(the baseline "{path}" has the rendition "{name}", which this run does not score; add it to -d, or write a new baseline)"};
constexpr Message kNoValue{
    Severity::kError, "baseline_lacks_score",
    R"(the baseline "{path}" has no {statistic} of {score} for "{name}"; a summary has mean, harmonic_mean, min, p1, p5, median, p95, p99 and max of each score that its run computed)"};

Json read_baseline(const std::string& path) {
  constexpr size_t kMostMebibytes = 64;
  return within("the baseline", [&] { return read_summary(path, kMostMebibytes); });
}

std::string conditions_text(const std::string& score, const std::string& conditions) {
  return fmt::format("{} {}", score, conditions.empty() ? "with its defaults" : "with " + conditions);
}

// Runs a function that reads the summary, whose members may be missing or of another type.
template <class Read>
auto reading(const std::string& path, Read read) {
  try {
    return read();
  } catch (const Json::exception& error) {
    const std::string_view cause = error.what();
    fail(kNotASummary, path, cause.substr(cause.find("] ") + 2));
  }
}

}  // namespace

Baseline::Baseline(std::string path, unsigned subsample)
    : path_(std::move(path)), summary_(std::make_shared<const Json>(read_baseline(path_))) {
  reading(path_, [&] {
    const auto theirs = whole_member<unsigned>(path_, *summary_, "subsample");
    if (theirs != std::max(subsample, 1U))
      fail(kOtherSettings, path_, fmt::format("--subsample {}", theirs),
           fmt::format("--subsample {}", std::max(subsample, 1U)));
  });
}

// A single video is compared with a single one, whatever their names.
const Json& Baseline::twin_of(std::span<const job::Rendition> renditions, size_t index) const {
  const Json& earlier = summary_->at("renditions");
  if (earlier.size() == 1 && renditions.size() == 1) return earlier.at(0);
  const std::string& name = distinct_name(renditions, renditions[index]);
  std::vector<std::string> names;
  for (const Json& candidate : earlier) {
    if (candidate.at("name") == name) return candidate;
    names.push_back(candidate.at("name").get<std::string>());
  }
  fail(kNoTwin, path_, name, fmt::to_string(fmt::join(names, ", ")));
}

void Baseline::warn_of_absent(std::span<const job::Rendition> renditions, const WarningSink& warn) const {
  reading(path_, [&] {
    const Json& earlier = summary_->at("renditions");
    if (earlier.size() == 1 && renditions.size() == 1) return;
    for (const Json& old : earlier) {
      const auto name = old.at("name").get<std::string>();
      const auto is_twin = [&](const job::Rendition& rendition) {
        return distinct_name(renditions, rendition) == name;
      };
      if (std::ranges::none_of(renditions, is_twin)) warn(diagnose(kAbsent, path_, name));
    }
  });
}

// A summary names the models of its first rendition.
void Baseline::check_model(const job::Rendition& first, const std::string& score) const {
  for (size_t i = 0; i < first.models.size(); ++i) {
    if (std::ranges::count(columns_of(first.models[i]), score) == 0) continue;
    for (const Json& model : summary_->at("models")) {
      const std::string theirs = model_version(model.at("source").get<std::string>());
      const std::string ours = model_version(first.model_labels.at(i));
      if (model.at("name") == first.models[i].name() && theirs != ours)
        fail(kOtherSettings, path_, "the model " + theirs, ours);
    }
  }
}

BaselineValue Baseline::value_for(std::span<const job::Rendition> renditions, size_t index,
                                  const Threshold& threshold) const {
  return reading(path_, [&] {
    const std::string& score = threshold.score;
    const std::string statistic = threshold.statistic.empty() ? "clip" : threshold.statistic;
    const Json& twin = twin_of(renditions, index);
    const Json value = twin.at("scores").value(score, Json::object()).value(statistic, Json());
    if (!value.is_number()) fail(kNoValue, path_, statistic, score, twin.at("name").get<std::string>());
    check_model(renditions.front(), score);
    const std::string theirs = twin.value("conditions", Json::object()).value(score, "");
    for (const auto& column : renditions[index].columns) {
      if (column.names.log_name == score && column.conditions != theirs)
        fail(kOtherSettings, path_, conditions_text(score, theirs),
             conditions_text(score, column.conditions));
    }
    // The summaries of 0.1.0 do not list the settings.
    if (twin.contains("settings")) {
      const std::map<std::string, std::string>& settings = renditions[index].score_settings;
      const std::string ours = settings.contains(score) ? settings.at(score) : "";
      if (const std::string earlier = twin.at("settings").value(score, ""); earlier != ours)
        fail(kOtherSettings, path_, conditions_text(score, earlier), conditions_text(score, ours));
    }
    const Json& format = twin.at("scored_format");
    return BaselineValue{
        value.get<double>(),
        whole_member<uint32_t>(path_, twin, "frames"),
        {whole_member<int>(path_, format, "width"), whole_member<int>(path_, format, "height")}};
  });
}

}  // namespace lockstep::report
