// Turns the chunks of a clip into the scores that a single run gives.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "app/chunk/pieces.h"
#include "app/chunk/scored_videos.h"

namespace lockstep::chunk {

class Merge {
 public:
  // The parts may come in any order. Throws an Error that names a part unless all are of the same run, and
  // together have each frame exactly once.
  explicit Merge(std::vector<Part> parts);

  const video::SourceInfo& reference() const { return scored_.videos.front().info; }
  const ScoredVideos& videos() const { return scored_; }
  std::span<const job::Rendition> renditions() const { return renditions_; }
  const std::vector<Recipe>& recipes() const { return recipes_; }
  unsigned subsample() const { return subsample_; }
  bool predicts() const { return predicts_; }
  bool shortest() const { return scored_.input.shortest; }

  // Returns the total time that scoring the chunks took.
  double seconds() const { return seconds_; }

  // Returns the absolute paths that the videos had when the first chunk was made.
  std::vector<std::string> locations() const;

 private:
  ScoredVideos scored_;
  std::vector<job::Rendition> renditions_;
  std::vector<Recipe> recipes_;
  unsigned subsample_ = 1;
  bool predicts_ = true;
  double seconds_ = 0;
};

}  // namespace lockstep::chunk
