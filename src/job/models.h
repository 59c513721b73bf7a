// Turns a job's requests into models and features.
#pragma once

#include <span>
#include <vector>

#include "input/recipe.h"
#include "job/rendition.h"
#include "job/settings.h"
#include "lockstep/features.h"

namespace lockstep::job {

// The automatic model is loaded as one of those that it may become.
std::vector<Model> load_models(std::span<const ModelRequest> requests, const WarningSink& warn);

Features gather_features(std::span<const Model> models, std::span<const FeatureRequest> requests,
                         const WarningSink& warn);

// The version that kAutomaticModel stands for.
std::string choose_model(const input::SourceInfo& reference, const input::SourceInfo& distorted,
                         const input::InputSettings& settings, const WarningSink& announce);

// At which decoded videos are measured.
int least_depth(std::span<const Model> models);

// Tells CAMBI, in the rendition's models, the size and depth that the video had before its conversion.
void describe_encode(Rendition& rendition, const input::Recipe& recipe, const WarningSink& announce);

void warn_of_hdr(const Rendition& rendition, const input::SourceInfo& reference, const WarningSink& warn);

}  // namespace lockstep::job
