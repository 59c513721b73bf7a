#include "app/report/results.h"

#include <algorithm>
#include <cmath>

#include "core/fail.h"
#include "core/nearest_name.h"

namespace lockstep::report {
namespace {

constexpr Message kUnknownScore{Severity::kError, "unknown_score",
                                R"(there is no score "{score}"; the nearest is {nearest})"};
constexpr Message kNoScores{Severity::kError, "unknown_score",
                            R"(there is no score "{score}", since nothing is computed)"};
constexpr Message kUnnamedScore{Severity::kError, "unknown_score",
                                "without a model a limit must name its score, as in {score}:{limit}"};
constexpr Message kLimitOnGoodSide{
    Severity::kError, "limit_on_good_side",
    "--fail_{side} would fail good videos and pass bad ones, since a {better} {score} is better; give "
    "--fail_{other_side}. To catch frames that are too good to be true, limit {score}:{extreme}={limit}"};

constexpr size_t kWorstMoments = 5;
constexpr double kUsualFrameRate = 25;

double frames_per_second(const job::Rendition& rendition) {
  const std::vector<double>& times = rendition.times;
  if (times.size() < 2 || !(times.back() > times.front())) return kUsualFrameRate;
  return static_cast<double>(times.size() - 1) / (times.back() - times.front());
}

const Column& require_column(const ScoreTable& table, std::string_view name) {
  if (const Column* column = table.find(name)) return *column;
  if (table.columns().empty()) fail(kNoScores, name);
  std::vector<std::string_view> names;
  for (const Column& column : table.columns()) names.emplace_back(column.log_name());
  fail(kUnknownScore, name, nearest_name(name, names));
}

const Plan::Steps::PlannedColumn* planned_column(const job::Rendition& rendition, const std::string& score) {
  for (const auto& column : rendition.columns) {
    if (column.names.name == score || column.names.log_name == score) return &column;
  }
  return nullptr;
}

// A limit may name the aggregate in place of its column.
std::string column_named_by(const Threshold& threshold, const job::Rendition& rendition) {
  for (const auto& column : rendition.columns) {
    if (column.clip_score == threshold.score && !threshold.score.empty() && threshold.statistic.empty())
      return column.names.log_name;
  }
  return threshold.score;
}

// A limit on the best frame is a check against a copy of the reference, and nobody types it by mistake.
void check_side(const Threshold& threshold, const std::string& score, Better better) {
  const bool above = threshold.fails == Threshold::Side::kAbove;
  const std::string_view extreme = above ? "max" : "min";
  if (better != (above ? Better::kHigher : Better::kLower) || threshold.statistic == extreme) return;
  fail(kLimitOnGoodSide, threshold.side_name(), above ? "higher" : "lower", score, above ? "below" : "above",
       extreme, threshold.limit);
}

}  // namespace

// Any column that no metric writes is a model's.
Better direction_of(const job::Rendition& rendition, const std::string& score) {
  if (const auto* column = planned_column(rendition, score)) return column->better;
  return score.ends_with("_stddev") ? Better::kNeither : Better::kHigher;
}

std::string aggregate_of(const job::Rendition& rendition, const std::string& score) {
  const auto* column = planned_column(rendition, score);
  return column != nullptr ? column->clip_score : "";
}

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
  return require_column(
             planned, threshold.score.empty() ? models.front().name() : column_named_by(threshold, rendition))
      .log_name();
}

void check_thresholds(std::span<const Threshold> thresholds, const job::Rendition& rendition, bool predict) {
  for (const Threshold& threshold : thresholds) {
    const std::string score = scored_column(threshold, rendition, predict);
    check_side(threshold, score, direction_of(rendition, score));
  }
}

std::optional<double> time_of(const job::Rendition& rendition, uint32_t frame) {
  return frame < rendition.times.size() ? std::optional(rendition.times[frame]) : std::nullopt;
}

std::string Results::main_score() const {
  const job::Rendition& first = renditions.front();
  if (!first.model_names.empty()) return first.model_names.front();
  for (const Column& column : first.table.columns()) {
    if (column.get(0)) return column.log_name();
  }
  return "";
}

const std::string& distinct_name(std::span<const job::Rendition> renditions,
                                 const job::Rendition& rendition) {
  return std::ranges::count(renditions, rendition.name, &job::Rendition::name) > 1 ? rendition.video.path
                                                                                   : rendition.name;
}

Distribution Results::distribution(const job::Rendition& rendition, std::string_view score) const {
  return {require_column(rendition.table, score), range(rendition)};
}

double Results::clip_score(const job::Rendition& rendition, const std::string& score) const {
  const std::string aggregate = aggregate_of(rendition, score);
  for (const auto& [name, value] : rendition.table.aggregates()) {
    if (name == aggregate) return value;
  }
  return pool(require_column(rendition.table, score), range(rendition)).mean;
}

std::vector<Moment> Results::worst_moments(const job::Rendition& rendition) const {
  const Column* column = rendition.table.find(main_score());
  if (column == nullptr) return {};
  const FrameRange frames = range(rendition);
  const double reach = std::min(frames_per_second(rendition), static_cast<double>(rendition.frames));
  const double sign = direction_of(rendition, main_score()) == Better::kLower ? -1 : 1;
  std::vector<double> qualities = scores_of(*column, frames);
  for (double& quality : qualities) quality *= sign;
  const auto* planned = planned_column(rendition, main_score());
  const uint32_t delay = planned != nullptr ? planned->delay : 0;
  std::vector<Moment> moments;
  for (const size_t dip : deepest_dips(qualities, std::lround(reach) / frames.step(), kWorstMoments)) {
    const auto scored = static_cast<uint32_t>(dip * frames.step());
    const uint32_t frame = scored - std::min(scored, delay);
    moments.push_back({frame, time_of(rendition, frame), *column->get(scored)});
  }
  const double median = Distribution(*column, frames).statistic("median");
  std::erase_if(moments, [&](const Moment& moment) { return sign * moment.score > sign * median; });
  return moments;
}

std::vector<Verdict> Results::verdicts(const job::Rendition& rendition) const {
  std::vector<Verdict> verdicts;
  for (Threshold threshold : thresholds) {
    threshold.score = threshold.score.empty() ? main_score() : column_named_by(threshold, rendition);
    const double value = threshold.statistic.empty()
                             ? clip_score(rendition, threshold.score)
                             : distribution(rendition, threshold.score).statistic(threshold.statistic);
    if (threshold.statistic.empty())
      threshold.statistic = aggregate_of(rendition, threshold.score).empty() ? "mean" : "clip";
    verdicts.push_back({std::move(threshold), value, shortest || !rendition.ends_early()});
  }
  return verdicts;
}

std::vector<const Column*> Results::whole_columns(const job::Rendition& rendition) const {
  std::vector<const Column*> columns;
  for (const Column& column : rendition.table.columns()) {
    bool whole = true;
    range(rendition).for_each([&](uint32_t frame) { whole = whole && column.get(frame); });
    if (whole) columns.push_back(&column);
  }
  return columns;
}

}  // namespace lockstep::report
