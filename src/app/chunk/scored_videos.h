// Finds the videos of a finished run again, perhaps on another machine, for the pictures in a report.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "app/chunk/chunk.h"
#include "app/job/replay.h"

namespace lockstep::chunk {

struct ScoredVideos {
  static ScoredVideos of(const job::Job& job);

  // For those of its renditions that have these indices. A video counts only if it still lies where it did,
  // or at its path as given, unchanged.
  job::Replay replay(std::span<const job::Rendition> renditions, std::span<const size_t> indices) const;

  video::InputSettings input;  // Its paths are not used, but for the playlists' root.
  std::array<ColourSpace, 2> colours;
  std::vector<Video> videos;  // The reference comes first.
};

}  // namespace lockstep::chunk
