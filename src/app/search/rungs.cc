#include "app/search/rungs.h"

#include <algorithm>

namespace lockstep::search {
namespace {

// Returns the candidates that no other beats in both bitrate and score, the best first.
std::vector<GridPoint> efficient(std::span<const GridPoint> candidates, const Target& target) {
  std::vector<GridPoint> sorted(candidates.begin(), candidates.end());
  std::ranges::stable_sort(sorted, {}, &GridPoint::bitrate);
  std::vector<GridPoint> kept;
  for (const GridPoint& point : sorted) {
    if (kept.empty() || target.distortion(point.score) < target.distortion(kept.back().score))
      kept.push_back(point);
  }
  std::ranges::reverse(kept);
  return kept;
}

void add_rung(Rungs& rungs, const GridPoint& point) {
  if (rungs.points.empty() || point.bitrate < rungs.points.back().bitrate) rungs.points.push_back(point);
}

}  // namespace

Rungs rungs_by_quality(std::span<const GridPoint> candidates, const Target& target, double step,
                       unsigned most) {
  const std::vector<GridPoint> points = efficient(candidates, target);
  Rungs rungs{.met = target.met_by(points.front().score)};
  const double top = rungs.met ? target.threshold().limit : points.front().score;
  for (unsigned i = 0; i < most; ++i) {
    const double allowed = target.distortion(top + (target.lower_is_better() ? step : -step) * i);
    add_rung(rungs, *std::prev(std::ranges::upper_bound(points, allowed, {}, [&](const GridPoint& point) {
               return target.distortion(point.score);
             })));
  }
  return rungs;
}

Rungs rungs_by_bitrate(std::span<const GridPoint> candidates, const Target& target,
                       std::vector<double> bitrates) {
  const std::vector<GridPoint> points = efficient(candidates, target);
  std::ranges::sort(bitrates, std::greater());
  Rungs rungs{.met = bitrates.back() >= points.back().bitrate};
  for (const double bitrate : bitrates)
    add_rung(rungs, *std::ranges::lower_bound(points, std::max(bitrate, points.back().bitrate),
                                              std::greater(), &GridPoint::bitrate));
  return rungs;
}

}  // namespace lockstep::search
