// Finds the convex hull of a grid of sizes and settings, while encoding only a part of it.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "app/search/target.h"

namespace lockstep::search {

struct GridPoint {
  size_t size = 0;  // 0 is the largest
  double level = 0;
  double bitrate = 0;
  double score = 0;
};

// The points that no mixture of others beats, by rising bitrate.
std::vector<GridPoint> convex_hull(std::vector<GridPoint> points, const Target& target);

class HullSearch {
 public:
  // The levels rise. The target says which score counts, and must outlive it.
  HullSearch(size_t sizes, std::vector<double> levels, const Target& target);

  void add(const GridPoint& point) { measured_.push_back(point); }
  const std::vector<GridPoint>& measured() const { return measured_; }

  // Sizes and levels that may be encoded side by side; none once the hull is known.
  std::vector<GridPoint> next() const;

  // For each size, the points at those levels by interpolation; with `beyond`, outside its measured ones too.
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
