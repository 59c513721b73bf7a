// A target is a score that an encode must reach, with the scale on which that score is interpolated.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "app/report/threshold.h"

namespace lockstep::search {

// Holds the scores of a sample's frames, and the fraction of the source that they stand for.
struct WeightedScores {
  std::vector<double> frames;
  double weight = 1;
};

class Target {
 public:
  // The threshold must name its score, and say on which side it fails.
  Target(report::Threshold threshold, bool of_model);

  const report::Threshold& threshold() const { return threshold_; }
  bool of_model() const { return of_model_; }
  bool met_by(double value) const { return threshold_.admits(value); }
  bool lower_is_better() const { return threshold_.fails == report::Threshold::Side::kAbove; }

  // Returns a text such as "vmaf" or "vmaf:p5".
  std::string name() const;

  // Maps a score to a "distortion", which rises about as the logarithm of the encoder's quantiser does, and
  // so is nearly linear in the setting. score_at() is the inverse.
  double distortion(double score) const;
  double score_at(double distortion) const;

  // True if the statistic depends on a few extreme frames, which samples would miss.
  bool is_extreme() const;

  // These return the target's statistic, either over all frames of a clip or as samples predict it.
  double of_clip(std::span<const double> frames) const;
  double of_samples(std::span<const WeightedScores> samples) const;

 private:
  report::Threshold threshold_;
  bool of_model_;
  // This is the score of a perfect encode. A score without one is already on a logarithmic scale.
  std::optional<double> ideal_;
  double unit_ = 1;  // Differences from the ideal that are smaller than this count linearly.
  double gain_ = 1;
  // A clip's distance from the ideal is the power mean of its frames' distances, with this exponent.
  double clip_power_ = 1;
};

// `values` has one score for each target.
bool all_met(std::span<const Target> targets, std::span<const double> values);

}  // namespace lockstep::search
