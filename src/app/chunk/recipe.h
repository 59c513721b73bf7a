// Records how a job scores a rendition, and sets the same scoring up again elsewhere.
#pragma once

#include <vector>

#include "app/chunk/chunk.h"
#include "app/job/rendition.h"
#include "app/job/settings.h"

namespace lockstep::chunk {

Recipe recipe_of(const job::Settings& settings, const job::Rendition& rendition);

Features features_of(const Recipe& recipe);

// Returns the plan for one video on the CPU, after any conversion by a model. A chunk's sums have this plan's
// layout.
Plan plan_of(const Recipe& recipe);

std::vector<Model> models_of(const Recipe& recipe);

}  // namespace lockstep::chunk
