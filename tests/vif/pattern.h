// A pair of pictures made by a formula, and its scores. libvmaf 3.2 gave the tests' known values for this
// pair.
#pragma once

#include <gmock/gmock.h>

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "app/parity/outcome.h"

namespace lockstep::test {

// The pattern is flat at the top and textured below. The distorted picture has more contrast on the left, and
// noise on the right.
inline int pattern_sample(int x, int y, int depth, bool distorted) {
  int value = y < 20 ? 120 + x * y % 2 : 40 + (x * x + 3 * y * y + 5 * x * y) / 16 % 160;
  if (distorted) value = x < 40 ? value * 5 / 4 - 30 : value / 8 * 8 + (x + 2 * y) % 5;
  const int extra_bits = depth - 8;
  return value << extra_bits | ((x ^ y) & ((1 << extra_bits) - 1));
}

// Cb has the pattern of luma, and Cr the same with the two pictures' roles swapped.
inline Picture pattern_picture(const Format& format, bool distorted) {
  Picture picture = PicturePool(format, format.planes()).take();
  for (int plane = 0; plane < format.planes(); ++plane) {
    for (int y = 0; y < format.plane_height(plane); ++y) {
      for (int x = 0; x < format.plane_width(plane); ++x) {
        const int value = pattern_sample(x, y, format.depth, distorted != (plane == 2));
        if (format.depth > 8) {
          picture.plane(plane).row<uint16_t>(y)[x] = value;
        } else {
          picture.plane(plane).row<uint8_t>(y)[x] = value;
        }
      }
    }
  }
  return picture;
}

inline constexpr Format kPatternFormat{91, 70, 8, Chroma::k444};

inline parity::Clip pattern_clip(const Format& format = kPatternFormat) {
  return {"pattern", {pattern_picture(format, false)}, {pattern_picture(format, true)}};
}

inline parity::Outcome score(std::string_view metric, const OptionMap& options,
                             const parity::Clip& clip = pattern_clip(), const parity::Unit& unit = {}) {
  return parity::score(**std::ranges::find(all_metrics(), metric, &Metric::name), options, clip, unit);
}

// Returns the outcome's keys without their frame numbers.
inline std::vector<std::string> keys_of(const parity::Outcome& outcome) {
  std::vector<std::string> keys(outcome.values.size());
  std::ranges::transform(outcome.values, keys.begin(),
                         [](const parity::Value& value) { return value.key.substr(0, value.key.find('[')); });
  return keys;
}

inline std::vector<double> values_of(const parity::Outcome& outcome) {
  std::vector<double> values(outcome.values.size());
  std::ranges::transform(outcome.values, values.begin(), &parity::Value::value);
  return values;
}

// Matches values that libvmaf's logs print as these.
inline auto prints_as(const std::vector<double>& logged) {
  return testing::Pointwise(testing::DoubleNear(5e-7), logged);
}

}  // namespace lockstep::test
