// The pictures and heat maps in the page's JSON.
#pragma once

#include "app/report/footage.h"
#include "app/report/page_values.h"

namespace lockstep::report {

// The members "stills", "maps" and "no_stills", which page/data.js describes.
PageJson stills_json(const Results& results, const Footage& footage);

}  // namespace lockstep::report
