// Finds the convex hull of a grid of sizes and settings, while encoding only a part of it.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "app/search/target.h"

namespace lockstep::search {

struct GridPoint {
  // This is an index into the sizes, of which 0 is the largest.
  size_t size = 0;
  double level = 0;
  double bitrate = 0;
  double score = 0;
};

// Returns the points that no mixture of other points beats, by rising bitrate.
std::vector<GridPoint> convex_hull(std::vector<GridPoint> points, const Target& target);

class HullSearch {
 public:
  // The levels must be in rising order. The target says which score counts, and must outlive this object.
  HullSearch(size_t sizes, std::vector<double> levels, const Target& target);

  void add(const GridPoint& point) { measured_.push_back(point); }
  const std::vector<GridPoint>& measured() const { return measured_; }

  // Returns the sizes and levels to encode next, which may run in parallel, or nothing once the hull is
  // known.
  std::vector<GridPoint> next() const;

  // interpolate() estimates each size's points at the given levels. With kBeyond, it also extrapolates
  // outside the levels that were measured.
  enum class Reach { kBetween, kBeyond };
  std::vector<GridPoint> interpolate(std::span<const double> levels, Reach reach) const;

 private:
  std::vector<GridPoint> anchors() const;

  size_t sizes_;
  std::vector<double> levels_;
  const Target& target_;
  std::vector<GridPoint> measured_;
};

}  // namespace lockstep::search
