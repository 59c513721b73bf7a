// Finds the parts of two videos' pictures that show the same. Sizes and black bars give the candidates, and
// the pictures choose.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "video/match/geometry.h"

namespace lockstep::video {

// Sizes within this many samples of each other may differ by a crop as well as by scaling.
inline constexpr int kThinBorder = 32;

struct ShapeSearchSettings {
  bool same_shape = false;  // Scaling one whole picture to the other is to be expected.
  bool cropped = false;     // The user has said that the sizes differ by cropping.
};

struct ShapeFit {
  Geometry geometry;
  bool loses_picture = false;  // More of the reference than bars or a thin border is not in the other.
};

// Null if nothing fits, as when the pairs show different moments or are flat. There must be a pair.
std::optional<ShapeFit> find_shape(std::span<const PicturePair> pairs, const ShapeSearchSettings& settings);

bool shows_the_same(const PicturePair& pair, const Geometry& geometry);

// What sizes and bars alone suggest, the likeliest first. The pairs need not show the same moments.
std::vector<Geometry> guess_shapes(std::span<const PicturePair> pairs);

// For a pair of one size, as it is about to be scored.
struct Inspection {
  bool informative = false;  // The pictures show the same, in some way.
  bool other_shape = false;  // They differ in their bars or their orientation.
  int right = 0;             // How far the distorted picture is displaced.
  int down = 0;
};
Inspection inspect(const PicturePair& pair);

}  // namespace lockstep::video
