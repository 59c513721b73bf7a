// What the signal-to-noise metrics share.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <string>
#include <string_view>

#include "lockstep/format.h"

namespace lockstep::psnr {

inline std::string plane_key(std::string_view stem, size_t plane) {
  constexpr std::array<std::string_view, 3> kSuffixes{"_y", "_cb", "_cr"};
  return std::string(stem).append(kSuffixes.at(plane));
}

inline double default_ceiling(int depth) { return 6 * depth + 12; }

inline double samples_in(const Format& format, int plane = 0) {
  return static_cast<double>(format.plane_width(plane)) * format.plane_height(plane);
}

// The float metrics bring samples of any depth to the 8-bit scale.
inline double scaled(double sample, int depth) { return std::ldexp(sample, 8 - depth); }
inline double scaled_square(double square, int depth) { return scaled(scaled(square, depth), depth); }

// Converts a mean squared error, at the samples' own depth, to PSNR.
inline double peak_decibels(double error, int depth) {
  const double peak = (1 << depth) - 1;
  return std::min(10 * std::log10(peak * peak / error), default_ceiling(depth));
}

}  // namespace lockstep::psnr
