// Turns a job's requests into models and features.
#pragma once

#include <span>
#include <vector>

#include "app/job/rendition.h"
#include "app/job/settings.h"
#include "lockstep/features.h"
#include "video/convert/recipe.h"

namespace lockstep::job {

// Throws an Error for any mistake in the requests. The automatic model is loaded as the first version that it
// may resolve to.
std::vector<Model> load_models(std::span<const ModelRequest> requests);

Features gather_features(std::span<const Model> models, std::span<const FeatureRequest> requests);

// Gives the rendition its models and their labels. `loaded` holds the models of `settings.models`, which are
// reused unless the videos call for others. `videos` are all videos of the run, starting with the reference.
void assign_models(Rendition& rendition, const Settings& settings, const std::vector<Model>& loaded,
                   std::span<const video::SourceInfo> videos, const WarningSink& report);

// Gives the rendition its plan, and the columns, placements and format that follow from it.
void assign_plan(Rendition& rendition, const Plan& plan, const Settings& settings, const WarningSink& report);

// Returns the least bit depth at which these models measure decoded videos.
int least_depth(std::span<const Model> models);

// Tells CAMBI, in the rendition's models, the size and depth that the video had before its conversion.
void describe_encode(Rendition& rendition, const video::Recipe& recipe, const WarningSink& report);

}  // namespace lockstep::job
