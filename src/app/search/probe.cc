#include "app/search/probe.h"

namespace lockstep::search {

double Probe::value(const Target& target) const {
  const auto clip = clip_scores.find(target.threshold().score);
  return target.threshold().statistic.empty() && clip != clip_scores.end() ? clip->second
                                                                           : target.of_clip(frames(target));
}

std::vector<double> Probe::values(std::span<const Target> targets) const {
  std::vector<double> all;
  all.reserve(targets.size());
  for (const Target& target : targets) all.push_back(value(target));
  return all;
}

Estimate Estimate::measured(const Probe& probe, std::span<const Target> targets) {
  return {probe.trial.level, probe.values(targets), std::vector<double>(targets.size()), probe.bitrate,
          probe.seconds_per_frame};
}

Estimate Estimate::pooled(std::span<const Probe> parts, std::span<const Target> targets, double level) {
  if (parts.size() == 1) return measured(parts.front(), targets);
  Estimate estimate{.level = level, .uncertainties = std::vector<double>(targets.size())};
  for (const Target& target : targets) {
    std::vector<WeightedScores> scores;
    scores.reserve(parts.size());
    for (const Probe& part : parts) scores.push_back({part.frames(target), part.trial.segment.weight});
    estimate.values.push_back(target.of_samples(scores));
  }
  for (const Probe& part : parts) {
    estimate.bitrate += part.trial.segment.weight * part.bitrate;
    estimate.seconds_per_frame += part.trial.segment.weight * part.seconds_per_frame;
  }
  return estimate;
}

}  // namespace lockstep::search
