// Takes cheap measures of each frame of a source, from which its scenes and its samples are chosen.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "lockstep/picture.h"
#include "video/match/scenes.h"
#include "video/read/thumbnail.h"

namespace lockstep::search {

// All measures are in 8-bit levels of luma.
struct Complexity {
  // Texture is the mean gradient.
  float texture = 0;
  // This is the gradient's root mean square, in which sharp edges count more.
  float edges = 0;
  // Motion is the mean difference from the previous frame.
  float motion = 0;
  // This is the mean difference between the two frames' thumbnails, which slight motion hardly affects.
  float change = 0;
};

// The meter must be given the frames in order.
class ComplexityMeter {
 public:
  Complexity measure(const Picture& picture);

 private:
  std::vector<uint8_t> rows_before_;
  video::Thumbnail thumbnail_before_{};
};

using video::Scene;

// Calls video::find_scenes() with each frame's `change`.
std::vector<Scene> find_scenes(std::span<const Complexity> frames, uint64_t least_frames);

}  // namespace lockstep::search
