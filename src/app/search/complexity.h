// Cheap measures of each frame of a source, from which its scenes and its samples are chosen.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "lockstep/picture.h"
#include "video/match/scenes.h"
#include "video/read/thumbnail.h"

namespace lockstep::search {

// All are in 8-bit levels of luma.
struct Complexity {
  float texture = 0;  // the mean gradient
  float edges = 0;    // its root mean square, in which sharp edges count more
  float motion = 0;   // the mean difference from the frame before
  float change = 0;   // the same between their thumbnails, in which slight motion hardly counts
};

// Takes the frames in order.
class ComplexityMeter {
 public:
  Complexity measure(const Picture& picture);

 private:
  std::vector<uint8_t> rows_before_;
  video::Thumbnail thumbnail_before_{};
};

using video::Scene;

// As video::find_scenes does.
std::vector<Scene> find_scenes(std::span<const Complexity> frames, uint64_t least_frames);

}  // namespace lockstep::search
