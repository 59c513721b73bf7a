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

std::string why_not_comparable(const Gate& gate, const job::Rendition& rendition, bool shortest) {
  if (rendition.ends_early() && !shortest)
    return fmt::format("a video ends early, so only {} frames were compared; --shortest accepts that",
                       rendition.frames);
  const video::Size size{rendition.measured.width, rendition.measured.height};
  if (!gate.baseline || (gate.baseline->frames == rendition.frames && gate.baseline->size == size)) return "";
  return fmt::format(
      "{} frames of {}x{} were scored, but {} of {}x{} for the baseline, so the scores do not compare; if "
      "that is "
      "intended, write a new baseline",
      rendition.frames, size.width, size.height, gate.baseline->frames, gate.baseline->size.width,
      gate.baseline->size.height);
}

}  // namespace

double frames_per_second(const job::Rendition& rendition) {
  constexpr double kUsualFrameRate = 25;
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

std::vector<video::Scene> scenes_of(const job::Rendition& rendition) {
  constexpr double kShortestSeconds = 0.5;
  if (rendition.reference_changes.size() < rendition.frames) return {};
  const double shortest =
      std::clamp<double>(kShortestSeconds * frames_per_second(rendition), 1, rendition.frames);
  return video::find_scenes(std::span(rendition.reference_changes).first(rendition.frames),
                            std::lround(shortest));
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

std::vector<Moment> Results::worst_moments(const job::Rendition& rendition, const std::string& score) const {
  const Column* column = rendition.table.find(score);
  if (column == nullptr) return {};
  const FrameRange frames = range(rendition);
  const double reach = std::min(frames_per_second(rendition), static_cast<double>(rendition.frames));
  const double sign = direction_of(rendition, score) == Better::kLower ? -1 : 1;
  std::vector<double> qualities = scores_of(*column, frames);
  for (double& quality : qualities) quality *= sign;
  std::vector<Moment> moments;
  for (const size_t dip : deepest_dips(qualities, std::lround(reach) / frames.step(), kWorstMoments)) {
    const auto scored = static_cast<uint32_t>(dip * frames.step());
    const uint32_t frame = shown_frame(rendition, score, scored);
    moments.push_back({frame, time_of(rendition, frame), *column->get(scored), scored});
  }
  const double median = Distribution(*column, frames).statistic("median");
  std::erase_if(moments, [&](const Moment& moment) { return sign * moment.score > sign * median; });
  return moments;
}

std::vector<Verdict> Results::verdicts(const job::Rendition& rendition) const {
  std::vector<Verdict> verdicts;
  for (const Gate& gate : gates) {
    if (&renditions[gate.rendition] != &rendition) continue;
    Threshold threshold = gate.threshold;
    const double value = threshold.statistic.empty()
                             ? clip_score(rendition, threshold.score)
                             : distribution(rendition, threshold.score).statistic(threshold.statistic);
    if (threshold.statistic.empty()) threshold.statistic = "clip";
    verdicts.push_back({std::move(threshold),
                        gate.baseline ? std::optional(gate.baseline->value) : std::nullopt, value,
                        why_not_comparable(gate, rendition, shortest)});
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
