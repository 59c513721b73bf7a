// Predicts a whole encode from its samples, each of which may have been encoded at other settings.
//
// Encoding every sample at every setting would cost several times as much. So a few samples find the
// neighbourhood and the slope, and the others are encoded once, at the best estimate so far.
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
  // The targets must outlive it. Neighbours among the samples are alike.
  SampleModel(const Levels& levels, std::span<const Target> targets, std::vector<Segment> samples);

  void add(const Probe& probe);

  // Trials that may run side by side; none once the answer is known.
  std::vector<Trial> next() const;

  // The cheapest level that is predicted to meet the targets, or else the best.
  double answer() const;
  Estimate predict(double level) const;

  // From now on, predictions agree with this encode of the whole source.
  void calibrate(const Probe& whole);

 private:
  using Probes = std::map<double, Probe>;  // by level
  using Quantity = std::function<double(const Probe&)>;

  double slope(const Quantity& quantity, double level, double usual) const;
  std::vector<WeightedScores> scores_at(const Target& target, double level) const;
  double value_at(size_t target, double level) const;
  double uncertainty_at(const Target& target, double level) const;
  double bitrate_at(double level) const;

  Levels levels_;
  std::span<const Target> targets_;
  std::vector<Segment> samples_;
  std::vector<Probes> probes_;       // by sample
  std::vector<double> corrections_;  // of distortion, by target
};

}  // namespace lockstep::search
