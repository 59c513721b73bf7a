#include "app/search/bracket.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "app/search/pchip.h"

namespace lockstep::search {

double Bracket::shortfall(double level) const {
  double sum = 0;
  for (size_t i = 0; i < targets_.size(); ++i) {
    const Target& target = targets_[i];
    const double excess =
        target.distortion(probes_.at(level)[i]) - target.distortion(target.threshold().limit);
    sum += std::isnan(excess) ? INFINITY : std::max(excess, 0.0);
  }
  return sum;
}

double Bracket::answer() const {
  double chosen = probes_.begin()->first;
  for (const auto& [level, values] : probes_) {
    if (meets(level) || (!meets(chosen) && shortfall(level) <= shortfall(chosen))) chosen = level;
  }
  return chosen;
}

// Estimates from the probes the level at which the target is just met.
double Bracket::crossing(size_t target) const {
  const double wanted = targets_[target].distortion(targets_[target].threshold().limit);
  // Where the curve is flat or falls, it is replaced by a slight rise, which makes the search take a long
  // step.
  const double usual_slope = std::numbers::ln2 / levels_.doubling;
  constexpr double kMostFlattening = 100;
  const double least_slope = usual_slope / kMostFlattening;
  std::vector<Pchip::Point> levels;
  for (const auto& [level, values] : probes_) {
    double distortion = targets_[target].distortion(values[target]);
    if (!std::isfinite(distortion)) continue;
    if (!levels.empty())
      distortion = std::max(distortion, levels.back().x + least_slope * (level - levels.back().y));
    levels.push_back({distortion, level});
  }
  if (levels.empty()) return levels_.best;
  return levels.size() == 1 ? levels[0].y + (wanted - levels[0].x) / usual_slope : Pchip(levels)(wanted);
}

// Scores jitter from one setting to the next, so a cheaper setting may meet a target that its neighbour has
// narrowly missed.
std::vector<double> Bracket::beyond_near_misses() const {
  // The jitter is in units of distortion, and equals 0.08 VMAF at a score of 93.
  constexpr double kJitter = 0.012;
  constexpr int kMostSteps = 3;
  if (!meets(answer())) return {};
  for (int steps = 1; steps <= kMostSteps; ++steps) {
    const double level = levels_.nearest(answer() + steps * levels_.step, levels_.step);
    if (!probes_.contains(level)) return {level};
    if (shortfall(level) > kJitter) break;
  }
  return {};
}

std::vector<double> Bracket::next() const {
  if (probes_.empty()) return {levels_.usual};
  const double step = levels_.step;
  const bool any_meets = meets(answer());
  const auto failing = any_meets ? probes_.upper_bound(answer()) : probes_.begin();
  const double lowest = any_meets ? answer() + step : levels_.best;
  const double highest = failing != probes_.end() ? failing->first - step : levels_.worst;
  if (highest - lowest < -step / 2) return beyond_near_misses();
  const auto open_level = [&](double level) {
    return levels_.nearest(std::min(std::max(level, lowest), highest), step);
  };

  // Interpolation converges slowly on a curve with a knee, so after a while every other probe bisects.
  constexpr size_t kMostInterpolations = 6;
  if (probes_.size() >= kMostInterpolations && probes_.size() % 2 == 0)
    return {open_level((lowest + highest) / 2)};
  double estimate = crossing(0);
  for (size_t i = 1; i < targets_.size(); ++i) estimate = std::min(estimate, crossing(i));

  // Between close probes the estimate is good, so the levels on both sides of it will be needed and are tried
  // together, unless it falls near one of them.
  const bool enclosed = any_meets && failing != probes_.end() && highest - lowest <= levels_.doubling;
  const double below = open_level(levels_.at_most(estimate, step));
  const double above = open_level(levels_.at_most(estimate, step) + step);
  const double margin = step / 4;
  const bool is_clear = std::min(estimate - below, above - estimate) > margin;
  return enclosed && is_clear ? std::vector{below, above} : std::vector{open_level(estimate)};
}

}  // namespace lockstep::search
