// A generated pair of pictures and its scores, for the tests of adm and float_adm.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "lockstep/scorer.h"

namespace lockstep::adm {

struct Pair {
  Picture reference;
  Picture distorted;
};

// `sample_at` gives values from 0 to 255, which are shifted up to the format's depth.
inline Picture paint(const Format& format, const std::function<int(int x, int y)>& sample_at) {
  Picture picture = PicturePool(format, 1).take();
  for (int y = 0; y < format.height; ++y) {
    for (int x = 0; x < format.width; ++x) {
      const int value = std::clamp(sample_at(x, y), 0, 255) << (format.depth - 8);
      if (format.depth > 8) {
        picture.plane(0).row<uint16_t>(y)[x] = value;
      } else {
        picture.plane(0).row<uint8_t>(y)[x] = value;
      }
    }
  }
  return picture;
}

// The reference has blocks, a ramp and grain. The distorted picture is blurred on the left, has more contrast
// in the middle and noise on the right.
inline Pair textured_pair(int width = 96, int height = 72, int depth = 8) {
  const auto grain = [](uint32_t x, uint32_t y) {
    return static_cast<int>((x * x * 7919 + y * y * 104729 + x * y * 613) * 2654435761U >> 27);
  };
  const auto scene = [&](int x, int y) {
    return 40 + (x / 7 + y / 5) % 3 * 45 + (x + 2 * y) % 64 + grain(x, y);
  };
  const auto copy = [&](int x, int y) {
    if (3 * x < width) return (scene(x, y) + scene(x + 1, y) + scene(x, y + 1) + scene(x + 1, y + 1)) / 4;
    return 3 * x < 2 * width ? scene(x, y) * 3 / 2 - 60 : scene(x, y) + 2 * grain(y, x) - 32;
  };
  const Format format{width, height, depth, Chroma::k400};
  return {paint(format, scene), paint(format, copy)};
}

struct Scores {
  // The keys are in the order of the log.
  std::vector<std::string> keys;
  std::map<std::string, double> values;
  std::vector<std::string> warnings;

  double operator[](const std::string& key) const { return values.at(key); }
};

inline Scores score(std::string_view metric, const OptionMap& options, const Pair& pair,
                    PlanSettings settings = {}) {
  Scores scores;
  settings.warn = [&](std::string_view message) { scores.warnings.emplace_back(message); };
  Features features(settings.warn);
  features.add(metric, options);
  ScoreTable table;
  Scorer scorer(Plan(features, pair.reference.format(), settings), table);
  scorer.push(0, pair.reference, pair.distorted);
  scorer.flush();
  for (const Column& column : table.columns()) {
    scores.keys.push_back(column.log_name());
    scores.values[column.log_name()] = column.get(0).value();
  }
  return scores;
}

// Returns the message with which a request is refused, or an empty string if it is accepted.
inline std::string refusal(std::string_view metric, const OptionMap& options,
                           const Pair& pair = textured_pair()) {
  try {
    score(metric, options, pair);
  } catch (const Error& error) {
    return error.what();
  }
  return "";
}

}  // namespace lockstep::adm
