// Limits that a pipeline sets on a statistic of a score.
#pragma once

#include <string>
#include <string_view>

namespace lockstep::report {

struct Threshold {
  enum class Side { kBelow, kAbove };

  std::string score;      // a column; empty is the main score
  std::string statistic;  // empty is the score of the clip
  double limit = 0;
  Side fails = Side::kBelow;

  std::string_view side_name() const { return fails == Side::kBelow ? "below" : "above"; }

  // A value that is NaN fails.
  bool admits(double value) const { return fails == Side::kBelow ? value >= limit : value <= limit; }

  // [SCORE:][STATISTIC=]LIMIT, such as "93", "p5=85" or "psnr_y:min=30". Else an Error.
  static Threshold parse(std::string_view text, Side fails);
};

// A threshold as a flag gives it.
struct Limit {
  Threshold threshold;
  std::string rendition;  // The name of the one that it holds for; empty for all.

  // A threshold, which @NAME may follow. Else an Error.
  static Limit parse(std::string_view text, Threshold::Side fails);
};

}  // namespace lockstep::report
