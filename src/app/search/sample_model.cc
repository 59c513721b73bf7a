#include "app/search/sample_model.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>

namespace lockstep::search {
namespace {

// This many samples are encoded first, to find the approximate level and the slope.
constexpr size_t kPilotSamples = 4;

// Holds a sample's probes on either side of a level. Beyond the outermost probe, both refer to that probe.
struct Neighbours {
  const Probe& below;
  const Probe& above;

  static Neighbours of(const std::map<double, Probe>& probes, double level) {
    const auto above = probes.lower_bound(level);
    return {(above == probes.begin() ? above : std::prev(above))->second,
            (above == probes.end() ? std::prev(above) : above)->second};
  }

  double interpolate(double at_below, double at_above, double level, double outer_slope) const {
    const double span = above.trial.level - below.trial.level;
    return at_below + (level - below.trial.level) * (span > 0 ? (at_above - at_below) / span : outer_slope);
  }
};

double distance_to_nearest(const std::map<double, Probe>& probes, double level) {
  if (probes.empty()) return INFINITY;
  const Neighbours near = Neighbours::of(probes, level);
  return std::min(std::abs(near.below.trial.level - level), std::abs(near.above.trial.level - level));
}

// Returns `count` evenly spread indices below `all`. They include those of any count of which `count` is an
// odd multiple.
std::vector<size_t> spread(size_t count, size_t all) {
  count = std::min(count, all);
  std::vector<size_t> indices(count);
  for (size_t i = 0; i < count; ++i) indices[i] = (2 * i + 1) * all / (2 * count);
  return indices;
}

double log_bitrate(const Probe& probe) { return std::log(probe.bitrate); }

}  // namespace

SampleModel::SampleModel(const Levels& levels, std::span<const Target> targets, std::vector<Segment> samples)
    : levels_(levels),
      targets_(targets),
      samples_(std::move(samples)),
      probes_(samples_.size()),
      corrections_(targets.size()) {}

void SampleModel::add(const Probe& probe) {
  const auto sample = std::ranges::find(samples_, probe.trial.segment.scored, &Segment::scored);
  probes_.at(sample - samples_.begin()).insert_or_assign(probe.trial.level, probe);
}

std::vector<Trial> SampleModel::next() const {
  // Further than this from a probe, the samples' slopes differ too much to extrapolate.
  constexpr double kReachInDoublings = 0.6;
  const double reach = std::max(kReachInDoublings * levels_.doubling, levels_.step);
  const bool started = std::ranges::any_of(probes_, [](const Probes& probes) { return !probes.empty(); });
  const double level = started ? levels_.nearest(answer(), levels_.step) : levels_.usual;
  std::vector<Trial> trials;
  // An odd multiple is used so that the second round includes the pilot samples.
  constexpr size_t kSecondRoundSamples = 3 * kPilotSamples;
  for (const size_t count : {kPilotSamples, kSecondRoundSamples, samples_.size()}) {
    for (const size_t i : spread(count, samples_.size())) {
      if (distance_to_nearest(probes_[i], level) > reach) trials.push_back({samples_[i], level});
    }
    if (!trials.empty()) return trials;
  }

  // The slope is measured last, when it is known on which side it is needed.
  for (const size_t i : spread(kPilotSamples, samples_.size())) {
    if (probes_[i].size() > 1) continue;
    const double probed = probes_[i].begin()->first;
    const double cheaper = levels_.nearest(probed + reach, levels_.step);
    const double better = levels_.nearest(probed - reach, levels_.step);
    trials.push_back(
        {samples_[i], better == probed || (level > probed && cheaper != probed) ? cheaper : better});
  }
  return trials;
}

// Returns the mean slope over the samples that have two or more probes, each measured between the two probes
// nearest to `level`.
double SampleModel::slope(const Quantity& quantity, double level, double usual) const {
  double rise = 0;
  double run = 0;
  for (const Probes& probes : probes_) {
    if (probes.size() < 2) continue;
    auto above = probes.lower_bound(level);
    if (above == probes.begin()) ++above;
    if (above == probes.end()) --above;
    rise += quantity(above->second) - quantity(std::prev(above)->second);
    run += above->first - std::prev(above)->first;
  }
  // The slope is kept to at least this share of the usual one, since the solver needs a monotonic curve.
  constexpr double kLeastShare = 0.1;
  return run > 0 && std::isfinite(rise) ? usual * std::max(rise / run / usual, kLeastShare) : usual;
}

std::vector<WeightedScores> SampleModel::scores_at(const Target& target, double level) const {
  const auto mean_distortion = [&](const Probe& probe) {
    double sum = 0;
    for (const double score : probe.frames(target)) sum += target.distortion(score);
    return sum / static_cast<double>(probe.frames(target).size());
  };
  const double outer_slope = slope(mean_distortion, level, std::numbers::ln2 / levels_.doubling);
  std::vector<WeightedScores> all;
  for (size_t i = 0; i < samples_.size(); ++i) {
    if (probes_[i].empty()) continue;
    const Neighbours near = Neighbours::of(probes_[i], level);
    WeightedScores& sample = all.emplace_back(WeightedScores{near.below.frames(target), samples_[i].weight});
    for (size_t frame = 0; frame < sample.frames.size(); ++frame) {
      const double below = target.distortion(sample.frames[frame]);
      const double above = target.distortion(near.above.frames(target).at(frame));
      sample.frames[frame] = target.score_at(near.interpolate(below, above, level, outer_slope));
    }
  }
  return all;
}

double SampleModel::value_at(size_t target, double level) const {
  const Target& wanted = targets_[target];
  return wanted.score_at(wanted.distortion(wanted.of_samples(scores_at(wanted, level))) +
                         corrections_[target]);
}

double SampleModel::answer() const {
  const auto meets = [&](double level) {
    for (size_t i = 0; i < targets_.size(); ++i) {
      if (!targets_[i].met_by(value_at(i, level))) return false;
    }
    return true;
  };
  double met = levels_.best;
  double missed = levels_.worst;
  if (meets(missed)) return missed;
  while (true) {
    const double middle = levels_.at_most((met + missed) / 2, levels_.fine_step);
    if (middle <= met) return met;
    (meets(middle) ? met : missed) = middle;
  }
}

// Estimates the uncertainty by half-sample replication. Each half takes one of every two adjacent samples at
// random, and the halves spread as much as the estimate does.
double SampleModel::uncertainty_at(const Target& target, double level) const {
  constexpr int kHalfSamples = 200;
  // Nine in ten values of a normal distribution lie within this many standard deviations of its mean.
  constexpr double kNineInTen = 1.645;
  // Short encodes differ from a whole one by about this much distortion.
  constexpr double kShortEncodeError = 0.025;
  const std::vector<WeightedScores> all = scores_at(target, level);
  const double value = target.of_samples(all);
  std::minstd_rand coin;  // NOLINT(cert-msc32-c,cert-msc51-cpp): the same probes must give the same answer.
  double variance = 0;
  for (int round = 0; round < kHalfSamples; ++round) {
    std::vector<WeightedScores> half;
    for (size_t i = 0; i < all.size(); i += 2) {
      const size_t twin = std::min(i + 1, all.size() - 1);
      half.push_back({all[coin() > std::minstd_rand::max() / 2 ? i : twin].frames,
                      all[i].weight + (twin != i ? all[twin].weight : 0)});
    }
    variance += std::pow(target.of_samples(half) - value, 2) / kHalfSamples;
  }
  const double of_short_encodes = target.score_at(target.distortion(value) + kShortEncodeError) - value;
  return kNineInTen * std::hypot(std::sqrt(variance), of_short_encodes);
}

double SampleModel::bitrate_at(double level) const {
  const double outer_slope = slope(log_bitrate, level, -std::numbers::ln2 / levels_.doubling);
  double sum = 0;
  for (size_t i = 0; i < samples_.size(); ++i) {
    const Neighbours near = Neighbours::of(probes_[i], level);
    sum += samples_[i].weight *
           std::exp(near.interpolate(log_bitrate(near.below), log_bitrate(near.above), level, outer_slope));
  }
  return sum;
}

Estimate SampleModel::predict(double level) const {
  Estimate estimate{.level = level, .bitrate = bitrate_at(level)};
  for (size_t i = 0; i < targets_.size(); ++i) {
    estimate.values.push_back(value_at(i, level));
    estimate.uncertainties.push_back(uncertainty_at(targets_[i], level));
  }
  for (size_t i = 0; i < samples_.size(); ++i)
    estimate.seconds_per_frame +=
        samples_[i].weight * Neighbours::of(probes_[i], level).below.seconds_per_frame;
  return estimate;
}

void SampleModel::calibrate(const Probe& whole) {
  for (size_t i = 0; i < targets_.size(); ++i) {
    const Target& target = targets_[i];
    corrections_[i] +=
        target.distortion(whole.value(target)) - target.distortion(value_at(i, whole.trial.level));
  }
}

}  // namespace lockstep::search
