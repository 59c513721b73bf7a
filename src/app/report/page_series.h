// The values of each frame in the page's JSON.
#pragma once

#include "app/report/footage.h"
#include "app/report/page_values.h"

namespace lockstep::report {

// The members "complete", "scores", "times" and "renditions", which page/data.js describes.
PageJson series_json(const Results& results, const Footage& footage);

}  // namespace lockstep::report
