// Limits that a pipeline sets on a statistic of a score.
#pragma once

#include <string>
#include <string_view>

namespace lockstep::results {

struct Threshold {
  std::string score;  // a column; empty is the main score
  std::string statistic = "mean";
  double limit = 0;

  // [SCORE:][STATISTIC=]LIMIT, such as "93", "p5=85" or "psnr_y:min=30". Else an Error.
  static Threshold parse(std::string_view text);
};

struct Verdict {
  Threshold threshold;  // with its score named
  double value = 0;

  // A value that is NaN fails.
  bool passed() const { return value >= threshold.limit; }
};

}  // namespace lockstep::results
