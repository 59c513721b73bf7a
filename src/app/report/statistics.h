// Computes statistics of one column of scores, including percentiles, which the logs lack.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "lockstep/report.h"

namespace lockstep::report {

// Returns the scores of the frames that the range keeps, with NaN for a frame that has none.
std::vector<double> scores_of(const Column& column, const FrameRange& range);

// Throws unless `name` is mean, harmonic_mean, min, max, median, or pN with N from 0 to 100.
void check_statistic(std::string_view name);

// Returns the percentile that min, median, max or pN stands for, or null for a mean.
std::optional<double> percent_of(std::string_view name);

// There must be at least one score.
double statistic_of(std::span<const double> scores, std::string_view name);

class Distribution {
 public:
  // Throws if a frame lacks its score.
  Distribution(const Column& column, const FrameRange& range);

  // `name` is one that check_statistic accepts. If any score is NaN, so is every statistic.
  double statistic(std::string_view name) const;

 private:
  Statistics pooled_;
  std::vector<double> sorted_;  // This is empty if any score is NaN.
};

// Returns the places of the `count` lowest finite values that have no lower one within `reach` places, lowest
// first. Of equal values, the earlier counts as lower.
std::vector<size_t> deepest_dips(std::span<const double> values, size_t reach, size_t count);

}  // namespace lockstep::report
