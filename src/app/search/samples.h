// Chooses a few short parts of a long source that stand for all of it.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "app/search/complexity.h"

namespace lockstep::search {

// A segment is a run of the source's frames that are encoded together.
struct Segment {
  Scene encoded;
  // Only these frames are scored. The others let the encoder and the metrics settle.
  Scene scored;
  // The segment stands for this fraction of the source.
  double weight = 1;

  static Segment of(const Scene& scene, double weight = 1) { return {scene, scene, weight}; }
};

// About this many frames are encoded for each sample.
inline constexpr uint64_t kSampleFrames = 48;

// This returns the source's own bitrate in a part of it, or 0. The bitrate reveals what motion and texture do
// not, such as noise.
using BitrateOf = std::function<double(const Scene&)>;

// The scenes are cut into short windows, which are sorted into groups of similar complexity. Each group's
// most typical window is a sample, so there are at most `count`. Adjacent samples in the result are similar.
// The metrics need `history` frames before the first that they score.
std::vector<Segment> choose_samples(std::span<const Complexity> frames, const BitrateOf& bitrate_of,
                                    size_t count, uint64_t history);

}  // namespace lockstep::search
