// Predicts a whole encode from its samples, which need not all have been encoded at the same settings.
// Encoding every sample at every setting would cost several times as much. So a few samples find the
// approximate level and the slope, and the others are encoded once, at the best estimate so far.
#pragma once

#include <functional>
#include <map>
#include <span>
#include <vector>

#include "app/search/encoders.h"
#include "app/search/probe.h"

namespace lockstep::search {

class SampleModel {
 public:
  // The targets must outlive this object. Adjacent samples must be similar, as choose_samples() orders them.
  SampleModel(const Levels& levels, std::span<const Target> targets, std::vector<Segment> samples);

  void add(const Probe& probe);

  // Returns the trials to run next, which may run in parallel, or nothing once the answer is known.
  std::vector<Trial> next() const;

  // Returns the cheapest level that is predicted to meet the targets, or else the best level.
  double answer() const;
  Estimate predict(double level) const;

  // Corrects all later predictions so that they agree with this encode of the whole source.
  void calibrate(const Probe& whole);

 private:
  // The key is the level.
  using Probes = std::map<double, Probe>;
  using Quantity = std::function<double(const Probe&)>;

  double slope(const Quantity& quantity, double level, double usual) const;
  std::vector<WeightedScores> scores_at(const Target& target, double level) const;
  double value_at(size_t target, double level) const;
  double uncertainty_at(const Target& target, double level) const;
  double bitrate_at(double level) const;

  Levels levels_;
  std::span<const Target> targets_;
  std::vector<Segment> samples_;
  // Each sample has its own probes.
  std::vector<Probes> probes_;
  // calibrate() sets these offsets, which are added to each target's distortion.
  std::vector<double> corrections_;
};

}  // namespace lockstep::search
