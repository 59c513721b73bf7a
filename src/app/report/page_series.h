// Writes the per-frame values of the page's JSON.
#pragma once

#include "app/report/footage.h"
#include "app/report/page_values.h"

namespace lockstep::report {

// Returns the members "complete", "scores", "times" and "renditions", which page/data.js describes.
PageJson series_json(const Results& results, const Footage& footage);

}  // namespace lockstep::report
