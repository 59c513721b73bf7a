#include "app/search/target.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "app/report/statistics.h"

namespace lockstep::search {

Target::Target(report::Threshold threshold, bool of_model)
    : threshold_(std::move(threshold)), of_model_(of_model) {
  // Perceptual scores grow more slowly than the quantiser, and SSIM's loss faster.
  constexpr double kPerceptualGain = 1.5;
  constexpr double kSsimGain = 0.75;
  constexpr double kDecibelGain = 0.2;
  // ColorVideoVDP pools squared errors, and a loss in JOD is their root to the power 0.9302.
  constexpr double kCvvdpPower = 2 / 0.9302;
  const std::string& score = threshold_.score;
  const bool is_ssim = score.find("ssim") != std::string::npos;
  if (of_model) {
    ideal_ = 100;
  } else if (score.starts_with("ssimulacra2")) {
    ideal_ = 100;
    gain_ = kPerceptualGain;
  } else if (score.starts_with("butteraugli")) {
    ideal_ = 0;
    unit_ = 0.01;
    gain_ = kPerceptualGain;
  } else if (score == "cvvdp") {
    ideal_ = 10;
    unit_ = 0.01;
    if (threshold_.statistic.empty()) clip_power_ = kCvvdpPower;
  } else if (is_ssim && threshold_.limit <= 1) {
    ideal_ = 1;
    unit_ = 1e-4;
    gain_ = kSsimGain;
  } else if (is_ssim || score.find("psnr") != std::string::npos || score.starts_with("ciede")) {
    gain_ = kDecibelGain;
  } else {
    gain_ = 1 / std::max(std::abs(threshold_.limit), 1e-3);
  }
}

std::string Target::name() const {
  return threshold_.statistic.empty() ? threshold_.score : threshold_.score + ":" + threshold_.statistic;
}

double Target::distortion(double score) const {
  const double loss = (lower_is_better() ? 1 : -1) * (score - ideal_.value_or(0));
  return gain_ * (ideal_ ? std::asinh(loss / unit_) : loss);
}

double Target::score_at(double distortion) const {
  const double loss = ideal_ ? unit_ * std::sinh(distortion / gain_) : distortion / gain_;
  return ideal_.value_or(0) + (lower_is_better() ? loss : -loss);
}

bool Target::is_extreme() const {
  constexpr double kFarthestFromMedian = 48;
  const std::optional<double> percent = report::percent_of(threshold_.statistic);
  return percent && std::abs(*percent - 50) > kFarthestFromMedian;
}

double Target::of_clip(std::span<const double> frames) const {
  return report::statistic_of(frames, threshold_.statistic.empty() ? "mean" : threshold_.statistic);
}

double Target::of_samples(std::span<const WeightedScores> samples) const {
  // Each entry is a frame's score and its weight.
  std::vector<std::pair<double, double>> frames;
  double total = 0;
  for (const WeightedScores& sample : samples) {
    total += sample.weight;
    for (const double score : sample.frames) {
      if (std::isnan(score)) return score;
      frames.emplace_back(score, sample.weight / static_cast<double>(sample.frames.size()));
    }
  }
  const auto mean_of = [&](auto term) {
    double sum = 0;
    for (const auto& [score, weight] : frames) sum += weight * term(score);
    return sum / total;
  };
  if (const std::optional<double> percent = report::percent_of(threshold_.statistic)) {
    std::ranges::sort(frames);
    double below = 0;
    for (const auto& [score, weight] : frames) {
      below += weight;
      if (below >= total * *percent / 100) return score;
    }
    return frames.back().first;
  }
  if (threshold_.statistic == "harmonic_mean")
    return 1 / mean_of([](double score) { return score > -1 ? 1 / (score + 1) : NAN; }) - 1;
  if (clip_power_ == 1) return mean_of([](double score) { return score; });
  const double ideal = ideal_.value();
  return ideal -
         std::pow(mean_of([&](double score) { return std::pow(std::abs(ideal - score), clip_power_); }),
                  1 / clip_power_);
}

bool all_met(std::span<const Target> targets, std::span<const double> values) {
  return std::ranges::equal(targets, values, &Target::met_by);
}

}  // namespace lockstep::search
