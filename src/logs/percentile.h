// Percentiles, for confidence intervals and summaries.
#pragma once

#include <cmath>
#include <span>

namespace lockstep {

// Interpolates linearly between the two nearest ranks, as NumPy does by default.
inline double percentile(std::span<const double> sorted, double percent) {
  const double place = percent * static_cast<double>(sorted.size() - 1) / 100;
  const double below = std::floor(place);
  const double above = std::ceil(place);
  const double low = sorted[static_cast<size_t>(below)];
  return below == above ? low : low * (above - place) + sorted[static_cast<size_t>(above)] * (place - below);
}

}  // namespace lockstep
