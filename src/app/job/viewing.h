// Tells the metrics that model a display what the videos say about their colours and their rate.
#pragma once

#include <vector>

#include "app/job/rendition.h"
#include "app/job/settings.h"
#include "video/pair/video_pair.h"

namespace lockstep::job {

// The settings' metrics, with the options that follow from the videos unless they are given. Throws for video
// that a metric is not made for.
std::vector<FeatureRequest> with_viewing_options(const Settings& settings, const video::VideoPair& videos,
                                                 const Rendition& rendition, const WarningSink& report);

// The name of the first such metric that is asked for; empty if there is none.
std::string_view first_display_metric(const Settings& settings);

// The least depth at which RGB video must become YUV, so that those metrics get its colours back unrounded.
int least_depth_of_rgb(const Settings& settings);

}  // namespace lockstep::job
