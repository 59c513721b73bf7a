// The files that a job reads.
#pragma once

#include <string>
#include <vector>

#include "app/job/settings.h"

namespace lockstep::job {

// Those given by path, and those found through VMAF_MODELS. Where the videos decide the model, it has all
// that they could decide on.
std::vector<std::string> model_files(const Settings& settings);

// The models, and the videos with their playlists and segments. No output may overwrite these.
std::vector<std::string> files_read(const Settings& settings);

}  // namespace lockstep::job
