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
  // All must outlive it.
  ShapeRules(const SourceInfo& reference, const SourceInfo& distorted, const InputSettings& settings);

  // Whether the pictures may be asked at all.
  bool is_open() const;

  // Whether they must be asked before the first pair, since the sizes allow several geometries.
  bool needs_pictures() const;

  // What holds without the pictures. Throws an Error if a flag does not fit the sizes.
  Geometry by_sizes() const;

  // Null if nothing fits. Throws an Error if what fits cannot be scored unasked.
  std::optional<Geometry> by_pictures(std::span<const PicturePair> pairs) const;

  // For pictures that nothing fits. Throws an Error unless the sizes or the flags leave no doubt.
  Geometry without_fit() const;

  // Sets the match's crops, and replaces its findings about them.
  void apply(const Geometry& geometry, Match& match) const;

  // Throws an Error if the distorted video would be scaled down unasked.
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
