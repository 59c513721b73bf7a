// Chooses a ladder's rungs among candidates, which are the points of each size's curve.
#pragma once

#include <span>
#include <vector>

#include "app/search/hull.h"

namespace lockstep::search {

struct Rungs {
  std::vector<GridPoint> points;  // the best first
  bool met = true;                // False if the top rung misses the target, or a bitrate is too low for all.
};

// The cheapest candidate at the target, and at each further step of quality that the candidates span.
Rungs rungs_by_quality(std::span<const GridPoint> candidates, const Target& target, double step,
                       unsigned most);

// The best candidate within each bitrate.
Rungs rungs_by_bitrate(std::span<const GridPoint> candidates, const Target& target,
                       std::vector<double> bitrates);

}  // namespace lockstep::search
