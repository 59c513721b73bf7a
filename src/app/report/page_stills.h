// Writes the pictures and heat maps of the page's JSON.
#pragma once

#include "app/report/footage.h"
#include "app/report/page_values.h"

namespace lockstep::report {

// Returns the members "stills", "maps" and "no_stills", which page/data.js describes.
PageJson stills_json(const Results& results, const Footage& footage);

}  // namespace lockstep::report
