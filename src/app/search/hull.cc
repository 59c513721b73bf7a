#include "app/search/hull.h"

#include <algorithm>
#include <cmath>

#include "app/search/pchip.h"

namespace lockstep::search {

std::vector<GridPoint> convex_hull(std::vector<GridPoint> points, const Target& target) {
  const auto quality = [&](const GridPoint& point) {
    return target.lower_is_better() ? -point.score : point.score;
  };
  const auto gain = [&](const GridPoint& from, const GridPoint& to) {
    return (quality(to) - quality(from)) / (to.bitrate - from.bitrate);
  };
  std::erase_if(points, [](const GridPoint& point) { return !std::isfinite(point.score); });
  std::ranges::sort(points, {},
                    [&](const GridPoint& point) { return std::pair(point.bitrate, -quality(point)); });
  std::vector<GridPoint> hull;
  for (const GridPoint& point : points) {
    if (!hull.empty() && quality(point) <= quality(hull.back())) continue;
    while (hull.size() >= 2 && gain(hull[hull.size() - 2], hull.back()) <= gain(hull.back(), point))
      hull.pop_back();
    hull.push_back(point);
  }
  return hull;
}

HullSearch::HullSearch(size_t sizes, std::vector<double> levels, const Target& target)
    : sizes_(sizes), levels_(std::move(levels)), target_(target) {}

// Returns two starting points for each size, around the levels at which it usually lies on the hull. The hull
// starts at the largest size's best level, and each smaller size takes over at worse levels.
std::vector<GridPoint> HullSearch::anchors() const {
  // Levels are counted in eighths of the grid, from the best. The largest size spans 0 to 6. The next one
  // spans 4 to 8, and each further one starts an eighth later, up to 6.
  constexpr size_t kEighths = 8;
  constexpr size_t kEndOfLargest = 6;
  constexpr size_t kStartOffset = 3;
  constexpr size_t kLatestStart = 6;
  const size_t last = levels_.size() - 1;
  std::vector<GridPoint> points;
  for (size_t size = 0; size < sizes_; ++size) {
    const size_t worse = size == 0 && sizes_ > 1 ? (kEndOfLargest * last + kEighths - 1) / kEighths : last;
    const size_t better =
        size == 0 ? 0 : std::min<size_t>(kStartOffset + size, kLatestStart) * last / kEighths;
    points.push_back({size, levels_[better]});
    points.push_back({size, levels_[worse]});
  }
  return points;
}

std::vector<GridPoint> HullSearch::interpolate(std::span<const double> levels, Reach reach) const {
  std::vector<GridPoint> points;
  for (size_t size = 0; size < sizes_; ++size) {
    std::vector<Pchip::Point> rates;
    std::vector<Pchip::Point> distortions;
    for (const GridPoint& point : measured_) {
      if (point.size != size) continue;
      rates.push_back({point.level, std::log(point.bitrate)});
      distortions.push_back({point.level, target_.distortion(point.score)});
    }
    const Pchip rate(rates);
    const Pchip distortion(distortions);
    for (const double level : levels) {
      if (reach == Reach::kBeyond || (level >= rate.low() && level <= rate.high()))
        points.push_back({size, level, std::exp(rate(level)), target_.score_at(distortion(level))});
    }
  }
  return points;
}

std::vector<GridPoint> HullSearch::next() const {
  constexpr size_t kAtOnce = 2;
  // This is a difference of log bitrates, so it stands for 0.1% of the bitrate.
  constexpr double kLeastGain = 0.001;
  if (measured_.empty()) return anchors();
  // With more than two sizes, at most half of the grid is encoded.
  const size_t budget = sizes_ > 2 ? sizes_ * levels_.size() / 2 : sizes_ * levels_.size();
  if (measured_.size() >= budget) return {};

  // A point is worth encoding if it is expected on the hull, and far from the curve that is known so far.
  std::vector<Pchip::Point> known;
  for (const GridPoint& point : convex_hull(measured_, target_))
    known.push_back({point.score, std::log(point.bitrate)});
  if (known.size() < 2) return {};
  const Pchip rate_at(known);
  const auto gain = [&](const GridPoint& point) {
    return std::abs(rate_at(point.score) - std::log(point.bitrate));
  };
  std::vector<GridPoint> wanted = convex_hull(interpolate(levels_, Reach::kBeyond), target_);
  std::erase_if(wanted, [&](const GridPoint& point) {
    const auto is_same = [&](const GridPoint& other) {
      return other.size == point.size && other.level == point.level;
    };
    return std::ranges::any_of(measured_, is_same) || gain(point) < kLeastGain;
  });
  std::ranges::sort(wanted, std::greater(), gain);

  // At most one point of each size is chosen, since its result also corrects the estimates of its neighbours.
  std::vector<GridPoint> chosen;
  for (const GridPoint& point : wanted) {
    if (chosen.size() < std::min(kAtOnce, budget - measured_.size()) &&
        std::ranges::count(chosen, point.size, &GridPoint::size) == 0)
      chosen.push_back(point);
  }
  return chosen;
}

}  // namespace lockstep::search
