// Divides a video into scenes at its cuts.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace lockstep::video {

struct Scene {
  uint64_t first = 0;
  uint64_t end = 0;

  uint64_t frames() const { return end - first; }
  bool operator==(const Scene&) const = default;
};

// Returns the mean absolute difference of two runs of samples. On thumbnails, slight motion hardly affects
// it.
float mean_difference(std::span<const uint8_t> one, std::span<const uint8_t> other);

// `changes` has the mean difference of each frame's thumbnail from the one before. The scenes cover all
// frames, and none is shorter than `least_frames`, unless it is the only one.
std::vector<Scene> find_scenes(std::span<const float> changes, uint64_t least_frames);

}  // namespace lockstep::video
