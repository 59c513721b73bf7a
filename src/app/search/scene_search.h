// Finds a setting for each scene.
#pragma once

#include "app/search/prober.h"

namespace lockstep::search {

Answer search_scenes(Workbench& bench, Prober& prober);

}  // namespace lockstep::search
