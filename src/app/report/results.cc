#include "app/report/results.h"

#include <algorithm>
#include <cmath>

#include "core/fail.h"
#include "core/nearest_name.h"
#include "engine/steps.h"

namespace lockstep::report {
namespace {

constexpr Message kUnknownScore{Severity::kError, "unknown_score",
                                R"(there is no score "{score}"; the nearest is {nearest})"};
constexpr Message kNoScores{Severity::kError, "unknown_score",
                            R"(there is no score "{score}", since nothing is computed)"};
constexpr Message kUnnamedScore{Severity::kError, "unknown_score",
                                "without a model a limit must name its score, as in psnr_y:{limit}"};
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

// Any column that no metric writes is a model's.
Better direction_of(const std::string& score, const Plan& plan) {
  for (const auto& column : plan.steps().columns) {
    if (column.names.name == score || column.names.log_name == score) return column.better;
  }
  return score.ends_with("_stddev") ? Better::kNeither : Better::kHigher;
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

void check_thresholds(std::span<const Threshold> thresholds, const job::Rendition& rendition, bool predict) {
  ScoreTable planned;
  for (const auto& column : rendition.plan->steps().columns)
    planned.column(column.names.name, column.names.log_name);
  const std::span<const Model> models = predict ? std::span(rendition.models) : std::span<const Model>();
  for (const Model& model : models) {
    for (const std::string& name : columns_of(model)) planned.column(name);
  }
  for (const Threshold& threshold : thresholds) {
    if (threshold.score.empty() && models.empty()) fail(kUnnamedScore, threshold.limit);
    const std::string& score = threshold.score.empty() ? models.front().name() : threshold.score;
    require_column(planned, score);
    check_side(threshold, score, direction_of(score, *rendition.plan));
  }
}

std::optional<double> time_of(const job::Rendition& rendition, uint32_t frame) {
  return frame < rendition.times.size() ? std::optional(rendition.times[frame]) : std::nullopt;
}

std::string Results::main_score() const {
  const job::Rendition& first = renditions.front();
  if (!first.summaries.empty()) return first.models.front().name();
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

std::vector<Moment> Results::worst_moments(const job::Rendition& rendition) const {
  const Column* column = rendition.table.find(main_score());
  if (column == nullptr) return {};
  const FrameRange frames = range(rendition);
  const double reach = std::min(frames_per_second(rendition), static_cast<double>(rendition.frames));
  std::vector<Moment> moments;
  for (const size_t dip :
       deepest_dips(scores_of(*column, frames), std::lround(reach) / frames.step(), kWorstMoments)) {
    const auto frame = static_cast<uint32_t>(dip * frames.step());
    moments.push_back({frame, time_of(rendition, frame), *column->get(frame)});
  }
  const double median = Distribution(*column, frames).statistic("median");
  std::erase_if(moments, [&](const Moment& moment) { return moment.score > median; });
  return moments;
}

std::vector<Verdict> Results::verdicts(const job::Rendition& rendition) const {
  std::vector<Verdict> verdicts;
  for (Threshold threshold : thresholds) {
    if (threshold.score.empty()) threshold.score = main_score();
    const double value = distribution(rendition, threshold.score).statistic(threshold.statistic);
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
