// Turns a job's requests into models and features.
#pragma once

#include <span>
#include <vector>

#include "app/job/rendition.h"
#include "app/job/settings.h"
#include "lockstep/features.h"
#include "video/convert/recipe.h"

namespace lockstep::job {

// Any mistake in the requests is thrown. The automatic model is loaded as one of those that it may become.
std::vector<Model> load_models(std::span<const ModelRequest> requests);

Features gather_features(std::span<const Model> models, std::span<const FeatureRequest> requests);

// Gives the rendition its models and their labels. `loaded` are those of `settings.models`, and are reused
// unless the videos decide on others. `videos` are all of the run, the reference first.
void assign_models(Rendition& rendition, const Settings& settings, const std::vector<Model>& loaded,
                   std::span<const video::SourceInfo> videos, const WarningSink& report);

// Gives the rendition its plan, and all that follows from that.
void assign_plan(Rendition& rendition, const Plan& plan, const Settings& settings, const WarningSink& report);

// The depth at which decoded videos are measured.
int least_depth(std::span<const Model> models);

// Tells CAMBI, in the rendition's models, the size and depth that the video had before its conversion.
void describe_encode(Rendition& rendition, const video::Recipe& recipe, const WarningSink& report);

}  // namespace lockstep::job
