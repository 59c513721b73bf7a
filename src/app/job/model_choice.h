// Which model suits the videos, where the user has not named one.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "app/job/settings.h"
#include "video/read/source_info.h"

namespace lockstep::job {

// The first is the one for ordinary video. Empty for a file.
std::vector<std::string> possible_versions(const ModelRequest& request);

// The requests, with versions in place of the default and the automatic model. `videos` are all of the run,
// the reference first, since one HDR video among them decides for all.
std::vector<ModelRequest> choose_models(const Settings& settings, std::span<const video::SourceInfo> videos,
                                        const video::SourceInfo& distorted, const WarningSink& report);

}  // namespace lockstep::job
