// Turns a job's requests into models and features.
#pragma once

#include <span>
#include <vector>

#include "job/settings.h"
#include "lockstep/features.h"

namespace lockstep::job {

std::vector<Model> load_models(std::span<const ModelRequest> requests, const WarningSink& warn);

Features gather_features(std::span<const Model> models, std::span<const FeatureRequest> requests,
                         const WarningSink& warn);

}  // namespace lockstep::job
