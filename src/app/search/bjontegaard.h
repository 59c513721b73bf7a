// Computes Bjøntegaard's mean differences between two rate-quality curves.
#pragma once

#include <optional>
#include <span>

namespace lockstep::search {

struct RatePoint {
  double bitrate = 0;
  double score = 0;
};

// Both curves must be strictly monotonic, with two points or more.

// Returns how many percent more bits `test` takes for the same score, or null if the curves share no range of
// scores.
std::optional<double> bd_rate(std::span<const RatePoint> anchor, std::span<const RatePoint> test);

// Returns how much higher `test` scores at the same bitrate, or null if the curves share no range of
// bitrates.
std::optional<double> bd_quality(std::span<const RatePoint> anchor, std::span<const RatePoint> test);

}  // namespace lockstep::search
