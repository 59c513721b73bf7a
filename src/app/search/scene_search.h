// Finds a setting for each scene.
#pragma once

#include "app/search/prober.h"

namespace lockstep::search {

Answer search_scenes(Context& context, Prober& prober);

}  // namespace lockstep::search
