// CAMBI's heat maps: a file of 16-bit grey frames for each scale.
#pragma once

#include <filesystem>

#include "metrics/cambi/analysis.h"
#include "metrics/metric.h"

namespace lockstep::cambi {

// With several distorted videos, each gets a folder inside `folder`, named 1, 2 and so on.
void plan_map_files(const Analysis& analysis, const std::filesystem::path& folder, Planner& planner);

}  // namespace lockstep::cambi
