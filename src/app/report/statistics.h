// Statistics of one column of scores, beyond the four of the logs.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "lockstep/report.h"

namespace lockstep::report {

// Those of the frames that the range keeps. A frame that has none gives NaN.
std::vector<double> scores_of(const Column& column, const FrameRange& range);

// Throws unless it is mean, harmonic_mean, min, max, median, or pN with N from 0 to 100.
void check_statistic(std::string_view name);

// For min, median, max and pN: the percentile that it is.
std::optional<double> percent_of(std::string_view name);

// There must be at least one score.
double statistic_of(std::span<const double> scores, std::string_view name);

class Distribution {
 public:
  // Throws if a frame lacks its score.
  Distribution(const Column& column, const FrameRange& range);

  // By a name that check_statistic takes. If any score is NaN, so is every statistic.
  double statistic(std::string_view name) const;

 private:
  Statistics pooled_;
  std::vector<double> sorted_;  // empty if a score is NaN
};

// The places of the `count` lowest finite values that have no lower one within `reach` places, lowest first.
// Of equal values, the earlier counts as lower.
std::vector<size_t> deepest_dips(std::span<const double> values, size_t reach, size_t count);

}  // namespace lockstep::report
