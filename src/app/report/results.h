// What a finished job, or a merge of chunks, gives to the writers of summaries and reports.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "app/job/rendition.h"
#include "app/report/columns.h"
#include "app/report/gates.h"
#include "app/report/statistics.h"
#include "video/match/scenes.h"

namespace lockstep::report {

inline constexpr size_t kWorstMoments = 5;

// The worst frame of a stretch of video. Where a metric responds late, the score is that of its response.
struct Moment {
  uint32_t frame = 0;
  std::optional<double> seconds;
  double score = 0;
  uint32_t scored_frame = 0;  // The frame that has that score.
};

struct Verdict {
  Threshold threshold;  // with its score and its statistic named
  std::optional<double> baseline;
  double value = 0;
  std::string obstacle;  // Why it fails whatever its value; empty if nothing speaks against that value.

  bool within_limit() const { return threshold.admits(value); }
  bool passed() const { return obstacle.empty() && within_limit(); }
};

// A view: what it refers to must outlive it. There is at least one rendition, and each has frames.
struct Results {
  const video::SourceInfo& reference;
  std::span<const job::Rendition> renditions;
  unsigned subsample = 1;
  double seconds = 0;  // spent on scoring
  std::span<const Gate> gates;
  bool shortest = false;  // the user has allowed a video to end early

  // The column that leads every report: the first model's, else the first that has scores, else empty.
  std::string main_score() const;

  FrameRange range(const job::Rendition& rendition) const { return rendition.range(subsample); }

  // Throws if there is no such column, or if a frame lacks its score.
  Distribution distribution(const job::Rendition& rendition, std::string_view score) const;

  // A column's score for the whole clip: its mean, unless the metric has an aggregate for that.
  double clip_score(const job::Rendition& rendition, const std::string& score) const;

  // The five worst frames of a score, worst first, that have none worse within a second and are not
  // better than the median. Lower counts as worse unless it is better.
  std::vector<Moment> worst_moments(const job::Rendition& rendition, const std::string& score) const;

  // One for each gate of the rendition.
  std::vector<Verdict> verdicts(const job::Rendition& rendition) const;

  // The columns that have a score for every frame, in the order of the logs.
  std::vector<const Column*> whole_columns(const job::Rendition& rendition) const;
};

// Throws an Error that names the nearest if there is no such column.
const Column& require_column(const ScoreTable& table, std::string_view name);

// They follow the cuts of the reference. There are none if those were not looked for.
std::vector<video::Scene> scenes_of(const job::Rendition& rendition);

// The mean rate of its frames so far. Raw video has no times, and counts as 25.
double frames_per_second(const job::Rendition& rendition);

// The rendition's own name, or its path if another has that name too.
const std::string& distinct_name(std::span<const job::Rendition> renditions, const job::Rendition& rendition);

std::optional<double> time_of(const job::Rendition& rendition, uint32_t frame);

}  // namespace lockstep::report
