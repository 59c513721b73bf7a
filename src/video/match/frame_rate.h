// The rate at which a video is shown. Headers can be wrong about it, and containers round their times.
#pragma once

#include <optional>
#include <span>

namespace lockstep::video {

struct ShownRate {
  double frames_per_second = 0;
  bool varies = false;  // If so, the rate is the mean.
};

// `seconds` has the sorted times of the frames, and may be empty. Null if nothing tells the rate.
std::optional<ShownRate> shown_rate(std::optional<double> declared, std::span<const double> seconds);

}  // namespace lockstep::video
