// The limits that each rendition of a run must meet.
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

// What the user has asked for.
struct GateRequest {
  std::vector<Limit> limits;
  std::optional<std::string> baseline;  // The path of an earlier run's summary.
  std::vector<Limit> drops;  // Each limit is the most by which a score may be worse than in that run.

  bool empty() const { return limits.empty() && !baseline && drops.empty(); }
};

struct Gate {
  size_t rendition = 0;
  Threshold threshold;  // It names its score, and its statistic unless that is the clip's score.
  std::optional<BaselineValue> baseline;
};

// Before a job runs: throws unless each limit names a rendition and a score that there will be, and guards
// that score's bad side. The same holds for the drops, and the baseline must have scores that compare.
std::vector<Gate> set_up_gates(const GateRequest& request, std::span<const job::Rendition> renditions,
                               bool predict, unsigned subsample, const WarningSink& warn);

// Before a job runs: the log name of the column that a threshold is about. Throws if there will be none.
std::string scored_column(const Threshold& threshold, const job::Rendition& rendition, bool predict);

}  // namespace lockstep::report
