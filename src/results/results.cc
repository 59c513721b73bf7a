#include "results/results.h"

#include <algorithm>
#include <cmath>

#include "core/fail.h"
#include "core/nearest_name.h"
#include "engine/steps.h"

namespace lockstep::results {
namespace {

constexpr size_t kWorstMoments = 5;
constexpr double kUsualFrameRate = 25;

double frames_per_second(const job::Rendition& rendition) {
  const std::vector<double>& times = rendition.times;
  if (times.size() < 2 || !(times.back() > times.front())) return kUsualFrameRate;
  return static_cast<double>(times.size() - 1) / (times.back() - times.front());
}

const Column& require_column(const ScoreTable& table, std::string_view name) {
  if (const Column* column = table.find(name)) return *column;
  if (table.columns().empty()) fail("there is no score \"{}\", since nothing is computed", name);
  std::vector<std::string_view> names;
  for (const Column& column : table.columns()) names.emplace_back(column.log_name());
  fail("there is no score \"{}\"; the nearest is {}", name, nearest_name(name, names));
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
    if (!threshold.score.empty()) {
      require_column(planned, threshold.score);
    } else if (models.empty()) {
      fail("without a model a limit must name its score, as in psnr_y:{}", threshold.limit);
    }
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
    verdicts.push_back({std::move(threshold), value});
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

}  // namespace lockstep::results
