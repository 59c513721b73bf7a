// A score that an encode must reach, and the scale on which it is interpolated.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "app/report/threshold.h"

namespace lockstep::search {

// The scores of a sample's frames, and the share of the source that they stand for.
struct WeightedScores {
  std::vector<double> frames;
  double weight = 1;
};

class Target {
 public:
  // The threshold names its score, and has the side on which it fails.
  Target(report::Threshold threshold, bool of_model);

  const report::Threshold& threshold() const { return threshold_; }
  bool of_model() const { return of_model_; }
  bool met_by(double value) const { return threshold_.admits(value); }
  bool lower_is_better() const { return threshold_.fails == report::Threshold::Side::kAbove; }

  // Such as "vmaf" or "vmaf:p5".
  std::string name() const;

  // It rises about as the logarithm of the encoder's quantiser does, and so in a line with the setting.
  double distortion(double score) const;
  double score_at(double distortion) const;

  // Whether it hangs on single frames, which samples would miss.
  bool is_extreme() const;

  // Its statistic over all frames of a clip, as a limit would judge it; or as samples predict it.
  double of_clip(std::span<const double> frames) const;
  double of_samples(std::span<const WeightedScores> samples) const;

 private:
  report::Threshold threshold_;
  bool of_model_;
  std::optional<double> ideal_;  // A score without one is on a logarithmic scale already.
  double unit_ = 1;              // Differences from the ideal that are smaller than this count linearly.
  double gain_ = 1;
  double clip_power_ = 1;  // A clip's score is this norm of its frames' differences from the ideal.
};

// There is a value for each target.
bool all_met(std::span<const Target> targets, std::span<const double> values);

}  // namespace lockstep::search
