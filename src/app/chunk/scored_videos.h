// Finds the videos of a finished run again, perhaps on another machine, for the pictures in a report.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "app/chunk/chunk.h"
#include "app/job/job.h"

namespace lockstep::chunk {

struct ScoredVideos {
  static ScoredVideos of(const job::Job& job);

  // As Job::fetch, for the rendition at that index, which was matched so. False unless both videos still lie
  // where they did, or at their paths as given, unchanged.
  bool fetch(size_t rendition, const video::Match& match, std::span<const uint32_t> frames,
             const job::PairVisitor& visit) const;

  video::InputSettings input;  // Its paths are not used, but for the playlists' root.
  std::array<ColourSpace, 2> colours;
  std::vector<Video> videos;  // The reference comes first.
};

}  // namespace lockstep::chunk
