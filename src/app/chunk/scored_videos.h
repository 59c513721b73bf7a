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

  // Reopens the videos of the renditions that have these indices. A video is used only if it is unchanged,
  // and is found at its former absolute path or at the path that was given.
  job::Replay replay(std::span<const job::Rendition> renditions, std::span<const size_t> indices) const;

  // The paths in these settings are not used, except for `playlist_root`.
  video::InputSettings input;
  std::array<ColourSpace, 2> colours;
  std::vector<Video> videos;  // The reference comes first.
};

}  // namespace lockstep::chunk
