// What a finished job, or a merge of chunks, gives to the writers of summaries and reports.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "app/job/rendition.h"
#include "app/report/statistics.h"
#include "app/report/threshold.h"
#include "metrics/metric.h"

namespace lockstep::report {

// The worst frame of a stretch of video. Where a metric responds late, the score is that of its response.
struct Moment {
  uint32_t frame = 0;
  std::optional<double> seconds;
  double score = 0;
};

// A view: what it refers to must outlive it. There is at least one rendition, and each has frames.
struct Results {
  const video::SourceInfo& reference;
  std::span<const job::Rendition> renditions;
  unsigned subsample = 1;
  double seconds = 0;  // spent on scoring
  std::span<const Threshold> thresholds;
  bool shortest = false;  // the user has allowed a video to end early

  // The column that leads every report: the first model's, else the first that has scores, else empty.
  std::string main_score() const;

  FrameRange range(const job::Rendition& rendition) const { return rendition.range(subsample); }

  // Throws if there is no such column, or if a frame lacks its score.
  Distribution distribution(const job::Rendition& rendition, std::string_view score) const;

  // A column's score for the whole clip: its mean, unless the metric has an aggregate for that.
  double clip_score(const job::Rendition& rendition, const std::string& score) const;

  // The five worst frames of the main score, worst first, that have none worse within a second and are not
  // better than the median. Lower counts as worse unless it is better.
  std::vector<Moment> worst_moments(const job::Rendition& rendition) const;

  // One for each threshold.
  std::vector<Verdict> verdicts(const job::Rendition& rendition) const;

  // The columns that have a score for every frame, in the order of the logs.
  std::vector<const Column*> whole_columns(const job::Rendition& rendition) const;
};

// Of the column with that name or log name.
Better direction_of(const job::Rendition& rendition, const std::string& score);

// The aggregate that stands for the column in place of its mean; empty if there is none.
std::string aggregate_of(const job::Rendition& rendition, const std::string& score);

// Before a job runs: the log name of the column that a threshold is about. Throws if there will be none.
std::string scored_column(const Threshold& threshold, const job::Rendition& rendition, bool predict);

// Before a job runs: throws unless the rendition will have each score that a threshold names, and the
// threshold guards its bad side.
void check_thresholds(std::span<const Threshold> thresholds, const job::Rendition& rendition, bool predict);

// The rendition's own name, or its path if another has that name too.
const std::string& distinct_name(std::span<const job::Rendition> renditions, const job::Rendition& rendition);

std::optional<double> time_of(const job::Rendition& rendition, uint32_t frame);

}  // namespace lockstep::report
