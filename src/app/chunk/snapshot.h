// A snapshot holds everything that logs, summaries and reports need from a finished run. Python's pickles
// store it.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "app/chunk/scored_videos.h"
#include "app/job/rendition.h"

namespace lockstep::chunk {

struct Snapshot {
  ScoredVideos videos;
  // After decode_snapshot(), the renditions have no plan, features, models or marks.
  std::vector<job::Rendition> renditions;

  // There is one recipe for each rendition. A report takes from it the models and metrics with which it
  // explains a frame.
  std::vector<std::optional<Recipe>> recipes;

  unsigned subsample = 1;
  double seconds = 0;
  // These are the absolute paths of the files that no output may overwrite.
  std::vector<std::string> inputs;
};

std::string encode(const Snapshot& snapshot);

// Throws an Error if the bytes are damaged, or if a later version wrote them.
Snapshot decode_snapshot(std::string_view bytes);

}  // namespace lockstep::chunk
