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

  // [SCORE:][STATISTIC=]LIMIT, such as "93", "p5=85" or "psnr_y:min=30". Else an Error.
  static Threshold parse(std::string_view text, Side fails);
};

struct Verdict {
  Threshold threshold;  // with its score and its statistic named
  double value = 0;
  bool complete = true;  // false if a video ended early, and nothing allowed that

  // A value that is NaN fails.
  bool within_limit() const {
    return threshold.fails == Threshold::Side::kBelow ? value >= threshold.limit : value <= threshold.limit;
  }
  bool passed() const { return complete && within_limit(); }
};

}  // namespace lockstep::report
