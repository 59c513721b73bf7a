// Chooses a few short parts of a long source that stand for all of it.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "app/search/complexity.h"

namespace lockstep::search {

// Frames of the source that are encoded together.
struct Segment {
  Scene encoded;
  Scene scored;       // The frames around these only let the encoder and the metrics settle.
  double weight = 1;  // the share of the source that it stands for

  static Segment of(const Scene& scene, double weight = 1) { return {scene, scene, weight}; }
};

// About how many frames are encoded for each sample.
inline constexpr uint64_t kSampleFrames = 48;

// The source's own bitrate in a part of it, or 0. It shows what motion and texture do not, such as noise.
using BitrateOf = std::function<double(const Scene&)>;

// The scenes are cut into short windows, and those are sorted into groups of like complexity. Each group's
// most typical window is a sample, so there are at most `count`. Neighbours in the result are alike. The
// metrics need `history` frames before the first that they score.
std::vector<Segment> choose_samples(std::span<const Complexity> frames, const BitrateOf& bitrate_of,
                                    size_t count, uint64_t history);

}  // namespace lockstep::search
