// Finds the parts of two videos' pictures that show the same content. Sizes and black bars suggest
// candidates, and the one that fits the pictures best is chosen.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "video/match/geometry.h"

namespace lockstep::video {

// Sizes within this many samples of each other may differ by a crop as well as by scaling.
inline constexpr int kThinBorder = 32;

struct ShapeSearchSettings {
  // The aspect ratios agree, so one whole picture was probably scaled to the other.
  bool same_shape = false;
  bool cropped = false;  // The user has said that the sizes differ by cropping.
};

struct ShapeFit {
  Geometry geometry;
  // If true, the distorted video lacks more of the reference than its bars or a thin border.
  bool loses_picture = false;
};

// Returns null if nothing fits, as when the pairs show different moments or are flat. `pairs` must not be
// empty.
std::optional<ShapeFit> find_shape(std::span<const PicturePair> pairs, const ShapeSearchSettings& settings);

bool shows_the_same(const PicturePair& pair, const Geometry& geometry);

// Returns the geometries that sizes and bars alone suggest, the likeliest first. The pairs need not show the
// same moments.
std::vector<Geometry> guess_shapes(std::span<const PicturePair> pairs);

// An inspection checks a pair of equal size just before it is scored.
struct Inspection {
  // If true, the pictures show the same content in some geometry, so the other members are meaningful.
  bool informative = false;
  // If true, the pictures differ in their bars or their orientation.
  bool other_shape = false;
  // The distorted picture is displaced by this many samples.
  int right = 0;
  int down = 0;
};
Inspection inspect(const PicturePair& pair);

}  // namespace lockstep::video
