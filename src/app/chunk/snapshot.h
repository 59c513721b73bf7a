// All that logs, summaries and reports need of a finished run. Python's pickles hold it.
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
  std::vector<job::Rendition> renditions;  // A decoded one has no plan, features, models or marks.

  // By rendition. A report takes from them the models and metrics with which it explains a frame.
  std::vector<std::optional<Recipe>> recipes;

  unsigned subsample = 1;
  double seconds = 0;
  std::vector<std::string> inputs;  // The absolute paths of the files that no output may overwrite.
};

std::string encode(const Snapshot& snapshot);

// Throws an Error if a later version wrote the bytes.
Snapshot decode_snapshot(std::string_view bytes);

}  // namespace lockstep::chunk
