// Tells the metrics that model a display what the videos say about their colours and their rate.
#pragma once

#include <vector>

#include "app/job/rendition.h"
#include "app/job/settings.h"
#include "video/pair/video_pair.h"

namespace lockstep::job {

// Returns the settings' metrics, with the options that follow from the videos added unless the user has set
// them. Throws for video that a metric is not made for.
std::vector<FeatureRequest> with_viewing_options(const Settings& settings, const video::VideoPair& videos,
                                                 const Rendition& rendition, const WarningSink& report);

// Returns the name of the first requested metric that models a display, or nothing if there is none.
std::string_view first_display_metric(const Settings& settings);

// Returns the least depth at which RGB video must become YUV, so that metrics that model a display recover
// its colours exactly.
int least_depth_of_rgb(const Settings& settings);

}  // namespace lockstep::job
