// Presents a finished job, or a merge of chunks, to the writers of summaries and reports.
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

// A moment is the worst frame of a stretch of video. If a metric responds late, the score is that of a later
// frame.
struct Moment {
  uint32_t frame = 0;
  std::optional<double> seconds;
  double score = 0;
  // This is the frame to which the log gives that score.
  uint32_t scored_frame = 0;
};

struct Verdict {
  // The threshold's score and statistic are never empty here.
  Threshold threshold;
  std::optional<double> baseline;
  double value = 0;
  // If not empty, this says why the limit fails whatever the value is.
  std::string obstacle;

  bool within_limit() const { return threshold.admits(value); }
  bool passed() const { return obstacle.empty() && within_limit(); }
};

// This only refers to the job's data, which must outlive it. There is at least one rendition, and each has
// frames.
struct Results {
  const video::SourceInfo& reference;
  std::span<const job::Rendition> renditions;
  unsigned subsample = 1;
  // Scoring took this long.
  double seconds = 0;
  std::span<const Gate> gates;
  // If true, the user has allowed a video to end early.
  bool shortest = false;

  // Returns the column that leads every report: the first model's, or else the first that has scores. It is
  // empty if there is none.
  std::string main_score() const;

  FrameRange range(const job::Rendition& rendition) const { return rendition.range(subsample); }

  // Throws if there is no such column, or if a frame lacks its score.
  Distribution distribution(const job::Rendition& rendition, std::string_view score) const;

  // Returns a column's score for the whole clip: its mean, unless the metric has an aggregate for that.
  double clip_score(const job::Rendition& rendition, const std::string& score) const;

  // Returns up to kWorstMoments frames, the worst first. Each is the worst within a second, and no better
  // than the median. For a score with no better direction, the lowest counts as the worst.
  std::vector<Moment> worst_moments(const job::Rendition& rendition, const std::string& score) const;

  // Returns a verdict for each gate of the rendition.
  std::vector<Verdict> verdicts(const job::Rendition& rendition) const;

  // Returns the columns that have a score for every frame, in the order of the logs.
  std::vector<const Column*> whole_columns(const job::Rendition& rendition) const;
};

// If there is no such column, this throws an Error that suggests the most similar name.
const Column& require_column(const ScoreTable& table, std::string_view name);

// Returns the scenes between the reference's cuts, or none if the run did not look for cuts.
std::vector<video::Scene> scenes_of(const job::Rendition& rendition);

// Returns the mean rate of the rendition's frames so far. Raw video has no times, and counts as 25 frames a
// second.
double frames_per_second(const job::Rendition& rendition);

// Returns the rendition's own name, or its path if another has that name too.
const std::string& distinct_name(std::span<const job::Rendition> renditions, const job::Rendition& rendition);

std::optional<double> time_of(const job::Rendition& rendition, uint32_t frame);

}  // namespace lockstep::report
