// Finds the rate at which a video is shown. Headers can be wrong about it, and containers round their times.
#pragma once

#include <optional>
#include <span>

namespace lockstep::video {

struct ShownRate {
  double frames_per_second = 0;
  // If the rate varies, `frames_per_second` is its mean.
  bool varies = false;
};

// `seconds` holds the frames' times in order, and may be empty. Returns null if neither argument gives a
// rate.
std::optional<ShownRate> shown_rate(std::optional<double> declared, std::span<const double> seconds);

}  // namespace lockstep::video
