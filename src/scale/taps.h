// The weights with which one axis of a plane is resampled. They are those of FFmpeg's scale filter with the
// flags accurate_rnd and bitexact, so every step of their rounding is part of the definition.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace lockstep::scale {

enum class Filter { kBicubic, kBilinear, kLanczos };

// Returns the filter that gives the same samples as these flags of libswscale, if there is one.
std::optional<Filter> filter_for(std::string_view flags);

// Result i is the sum of `length` source samples from places[i] on, each times its weight. All of those lie
// inside the plane, and the places never decrease.
struct Taps {
  int length = 1;
  std::vector<int32_t> places;
  std::vector<int16_t> weights;

  int results() const { return static_cast<int>(places.size()); }
  std::span<const int16_t> of(int result) const {
    return std::span(weights).subspan(static_cast<size_t>(result) * length, length);
  }

  // Returns how many source samples are read.
  int extent() const { return places.empty() ? 0 : places.back() + length; }
};

// The weights of each result add up to 2^bits.
Taps make_taps(int sources, int results, int bits, Filter filter);

}  // namespace lockstep::scale
