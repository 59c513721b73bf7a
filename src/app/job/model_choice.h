// Chooses the model that suits the videos, if the user has not named one.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "app/job/settings.h"
#include "video/read/source_info.h"

namespace lockstep::job {

// Returns the versions that a request may resolve to, starting with the one for ordinary video. It is empty
// for a model file.
std::vector<std::string> possible_versions(const ModelRequest& request);

// Returns the requests with the default and the automatic model resolved to versions. `videos` are all videos
// of the run, starting with the reference, since one HDR video among them decides for all.
std::vector<ModelRequest> choose_models(const Settings& settings, std::span<const video::SourceInfo> videos,
                                        const video::SourceInfo& distorted, const WarningSink& report);

}  // namespace lockstep::job
