// Decides which parts of two videos' pictures are scored.
#pragma once

#include <optional>
#include <span>

#include "video/match/match.h"
#include "video/match/shape_search.h"
#include "video/read/settings.h"

namespace lockstep::video {

class ShapeRules {
 public:
  // All arguments must outlive this object.
  ShapeRules(const SourceInfo& reference, const SourceInfo& distorted, const InputSettings& settings);

  // True if the flags leave the geometry to be decided from the pictures.
  bool pictures_may_decide() const;

  // True if pictures must be examined before the first pair is scored, since the sizes allow several
  // geometries.
  bool needs_pictures() const;

  // Returns the geometry that the sizes and flags alone imply. Throws an Error if a flag does not fit the
  // sizes.
  Geometry by_sizes() const;

  // Returns the geometry that the pictures show, or null if none fits. Throws an Error if the distorted video
  // is turned, or has lost part of the picture and --crop was not given.
  std::optional<Geometry> by_pictures(std::span<const PicturePair> pairs) const;

  // Returns the geometry to use if by_pictures() finds none. Throws an Error unless the sizes or the flags
  // leave no doubt.
  Geometry without_fit() const;

  // Sets the match's crops, and replaces its findings about them.
  void apply(const Geometry& geometry, Match& match) const;

  // Throws an Error if the distorted video is the larger and no flag allows that, since -r and -d are then
  // probably swapped.
  void check_not_swapped(const Geometry& geometry) const;

 private:
  bool same_shape(const Geometry& geometry) const;
  Geometry cropped_by_sizes() const;
  std::string describe_sizes(const Geometry& geometry) const;

  const SourceInfo& reference_;
  const SourceInfo& distorted_;
  const InputSettings& settings_;
  Geometry stretched_;
};

}  // namespace lockstep::video
