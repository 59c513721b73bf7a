// Describes the limits that a pipeline sets on a statistic of a score.
#pragma once

#include <string>
#include <string_view>

namespace lockstep::report {

struct Threshold {
  enum class Side { kBelow, kAbove };

  // This names a column, or is empty for the main score.
  std::string score;
  // This is empty for the score of the whole clip.
  std::string statistic;
  double limit = 0;
  Side fails = Side::kBelow;

  std::string_view side_name() const { return fails == Side::kBelow ? "below" : "above"; }

  // A value that is NaN fails.
  bool admits(double value) const { return fails == Side::kBelow ? value >= limit : value <= limit; }

  // Parses [SCORE:][STATISTIC=]LIMIT, such as "93", "p5=85" or "psnr_y:min=30". Throws an Error for anything
  // else.
  static Threshold parse(std::string_view text, Side fails);
};

// A limit is a threshold as a flag gives it, perhaps for a single rendition.
struct Limit {
  Threshold threshold;
  // This names the rendition that the limit holds for, or is empty for all of them.
  std::string rendition;

  // Parses a threshold that may be followed by @NAME. Throws an Error for anything else.
  static Limit parse(std::string_view text, Threshold::Side fails);
};

}  // namespace lockstep::report
