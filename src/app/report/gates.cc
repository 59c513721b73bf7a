#include "app/report/gates.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <set>

#include "app/report/columns.h"
#include "app/report/results.h"
#include "core/fail.h"

namespace lockstep::report {
namespace {

constexpr Message kUnnamedScore{Severity::kError, "unknown_score",
                                "without a model a limit must name its score, as in {score}:{limit}"};
constexpr Message kNotComputed{
    Severity::kError, "unknown_score",
    R"(there is no score "{score}", since it is not computed; add --feature {metric})"};
constexpr Message kLimitOnGoodSide{
    Severity::kError, "limit_on_good_side",
    "--fail_{side} would fail good videos and pass bad ones, since a {better} {score} is better; give "
    "--fail_{other_side}. To catch frames that are too good to be true, limit {score}:{extreme}={limit}"};
constexpr Message kUnknownRendition{
    Severity::kError, "unknown_rendition",
    R"(a limit is for the rendition "{name}", but none or several have that name; after the @ give one of: {names})"};
constexpr Message kNoDirection{
    Severity::kError, "drop_without_direction",
    "{score} only describes the video, so it cannot get worse; limit it with --fail_below or --fail_above"};

// A limit may name the aggregate in place of its column.
std::string column_named_by(const Threshold& threshold, const job::Rendition& rendition) {
  for (const auto& column : rendition.columns) {
    if (column.clip_score == threshold.score && !threshold.score.empty() && threshold.statistic.empty())
      return column.names.log_name;
  }
  return threshold.score;
}

// A limit on the best frame is a check against a copy of the reference, and nobody types it by mistake.
void check_side(const Threshold& threshold, Better better) {
  const bool above = threshold.fails == Threshold::Side::kAbove;
  const std::string_view extreme = above ? "max" : "min";
  if (better != (above ? Better::kHigher : Better::kLower) || threshold.statistic == extreme) return;
  fail(kLimitOnGoodSide, threshold.side_name(), above ? "higher" : "lower", threshold.score,
       above ? "below" : "above", extreme, threshold.limit);
}

// Replaces each name by its rendition's path. A path comes before a name, and a name before a file's name,
// since a looser limit must never reach a rendition that it was not meant for.
std::vector<Limit> with_paths(std::vector<Limit> limits, std::span<const job::Rendition> renditions) {
  for (Limit& limit : limits) {
    if (limit.rendition.empty()) continue;
    std::array<std::set<std::string>, 3> paths;
    std::vector<std::string> known;
    for (const job::Rendition& rendition : renditions) {
      const std::string& path = rendition.video.path;
      const std::array names{path, rendition.name, std::filesystem::path(path).filename().string()};
      for (size_t i = 0; i < names.size(); ++i) {
        if (names[i] == limit.rendition) paths[i].insert(path);
      }
      known.push_back(distinct_name(renditions, rendition));
    }
    const auto* const found = std::ranges::find_if(paths, [](const auto& some) { return !some.empty(); });
    if (found == paths.end() || found->size() > 1)
      fail(kUnknownRendition, limit.rendition, fmt::to_string(fmt::join(known, ", ")));
    limit.rendition = *found->begin();
  }
  return limits;
}

// A limit for this rendition alone replaces those for all renditions on the same statistic.
std::vector<Threshold> thresholds_for(const job::Rendition& rendition, std::span<const Limit> limits,
                                      bool predict) {
  std::vector<Limit> own;
  for (Limit limit : limits) {
    if (!limit.rendition.empty() && limit.rendition != rendition.video.path) continue;
    Threshold& threshold = limit.threshold;
    threshold.score = scored_column(threshold, rendition, predict);
    if (threshold.statistic.empty() && aggregate_of(rendition, threshold.score).empty())
      threshold.statistic = "mean";
    own.push_back(std::move(limit));
  }
  std::vector<Threshold> thresholds;
  for (const auto& [threshold, name] : own) {
    const auto replaces = [&threshold = threshold](const Limit& other) {
      return !other.rendition.empty() && other.threshold.score == threshold.score &&
             other.threshold.statistic == threshold.statistic && other.threshold.fails == threshold.fails;
    };
    if (!name.empty() || std::ranges::none_of(own, replaces)) thresholds.push_back(threshold);
  }
  return thresholds;
}

Gate gate_on_drop(size_t index, Threshold drop, const Baseline& baseline,
                  std::span<const job::Rendition> renditions) {
  const Better better = direction_of(renditions[index], drop.score);
  if (better == Better::kNeither) fail(kNoDirection, drop.score);
  const BaselineValue earlier = baseline.value_for(renditions, index, drop);
  drop.fails = better == Better::kHigher ? Threshold::Side::kBelow : Threshold::Side::kAbove;
  drop.limit = better == Better::kHigher ? earlier.value - drop.limit : earlier.value + drop.limit;
  return {index, std::move(drop), earlier};
}

}  // namespace

std::string scored_column(const Threshold& threshold, const job::Rendition& rendition, bool predict) {
  ScoreTable planned;
  for (const auto& column : rendition.columns) planned.column(column.names.name, column.names.log_name);
  const std::span<const Model> models = predict ? std::span(rendition.models) : std::span<const Model>();
  for (const Model& model : models) {
    for (const std::string& name : columns_of(model)) planned.column(name);
  }
  if (threshold.score.empty() && models.empty())
    fail(kUnnamedScore, planned.columns().empty() ? "psnr_y" : planned.columns().front().log_name(),
         threshold.limit);
  const Metric* metric = find_metric(threshold.score);
  if (metric == nullptr) metric = find_output(threshold.score).metric;
  if (metric != nullptr && planned.find(threshold.score) == nullptr &&
      std::ranges::count(rendition.placements, metric->name, &Placement::metric) == 0)
    fail(kNotComputed, threshold.score, metric->name);
  return require_column(
             planned, threshold.score.empty() ? models.front().name() : column_named_by(threshold, rendition))
      .log_name();
}

std::vector<Gate> set_up_gates(const GateRequest& request, std::span<const job::Rendition> renditions,
                               bool predict, unsigned subsample, const WarningSink& warn) {
  const std::vector<Limit> limits = with_paths(request.limits, renditions);
  const std::vector<Limit> drops = with_paths(request.drops, renditions);
  std::optional<Baseline> baseline;
  if (request.baseline) baseline.emplace(*request.baseline, subsample);
  std::vector<Gate> gates;
  for (size_t i = 0; i < renditions.size(); ++i) {
    for (const Threshold& threshold : thresholds_for(renditions[i], limits, predict)) {
      check_side(threshold, direction_of(renditions[i], threshold.score));
      gates.push_back({i, threshold});
    }
    for (const Threshold& drop : thresholds_for(renditions[i], drops, predict))
      gates.push_back(gate_on_drop(i, drop, baseline.value(), renditions));
  }
  if (baseline) baseline->warn_of_absent(renditions, warn);
  return gates;
}

}  // namespace lockstep::report
