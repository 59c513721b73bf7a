// Lists the files that a job reads.
#pragma once

#include <string>
#include <vector>

#include "app/job/settings.h"

namespace lockstep::job {

// Returns the model files that are given by path or found through VMAF_MODELS. If the model depends on the
// videos, every possible choice is listed.
std::vector<std::string> model_files(const Settings& settings);

// Returns the model files, and the videos with their playlists and segments. No output may overwrite these.
std::vector<std::string> files_read(const Settings& settings);

}  // namespace lockstep::job
