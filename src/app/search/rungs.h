// Chooses a ladder's rungs among candidates, which are the points of each size's curve.
#pragma once

#include <span>
#include <vector>

#include "app/search/hull.h"

namespace lockstep::search {

struct Rungs {
  // The rungs are ordered from best to worst.
  std::vector<GridPoint> points;
  // This is false if the top rung misses the target, or if a bitrate is too low for every candidate.
  bool met = true;
};

// Chooses the cheapest candidate that meets the target, and then the cheapest at each lower step of quality,
// up to `most` rungs.
Rungs rungs_by_quality(std::span<const GridPoint> candidates, const Target& target, double step,
                       unsigned most);

// Chooses the best candidate within each bitrate.
Rungs rungs_by_bitrate(std::span<const GridPoint> candidates, const Target& target,
                       std::vector<double> bitrates);

}  // namespace lockstep::search
