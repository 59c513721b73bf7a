// Sets up the limits that each rendition of a run must meet.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "app/job/rendition.h"
#include "app/report/baseline.h"
#include "app/report/threshold.h"

namespace lockstep::report {

// Holds the limits as the user gave them.
struct GateRequest {
  std::vector<Limit> limits;
  // This is the path of an earlier run's summary.
  std::optional<std::string> baseline;
  // Each of these is the most by which a score may be worse than in the baseline.
  std::vector<Limit> drops;

  bool empty() const { return limits.empty() && !baseline && drops.empty(); }
};

struct Gate {
  size_t rendition = 0;
  // The threshold always names its score. Its statistic is empty if it limits the score of the whole clip.
  Threshold threshold;
  std::optional<BaselineValue> baseline;
};

// Checks the limits before a job runs. Throws unless each limit and each drop names a rendition and a score
// that the job will have, and guards that score's bad side. The baseline's scores must be comparable too.
std::vector<Gate> set_up_gates(const GateRequest& request, std::span<const job::Rendition> renditions,
                               bool predict, unsigned subsample, const WarningSink& warn);

// Returns the log name of the column that a threshold limits, before the job has run. Throws if the job will
// not write that column.
std::string scored_column(const Threshold& threshold, const job::Rendition& rendition, bool predict);

}  // namespace lockstep::report
