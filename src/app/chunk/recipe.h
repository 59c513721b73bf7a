// Writes down how a job scores a rendition, and sets the same up again elsewhere.
#pragma once

#include <vector>

#include "app/chunk/chunk.h"
#include "app/job/rendition.h"
#include "app/job/settings.h"

namespace lockstep::chunk {

Recipe recipe_of(const job::Settings& settings, const job::Rendition& rendition);

Features features_of(const Recipe& recipe);

// For one video on the CPU, as it is after any conversion by a model. A chunk's sums lie as this plan's do.
Plan plan_of(const Recipe& recipe);

std::vector<Model> models_of(const Recipe& recipe);

}  // namespace lockstep::chunk
