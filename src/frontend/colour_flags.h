// The flags that tell an HDR model the videos' colour spaces.
#pragma once

#include <vector>

#include "frontend/flags.h"

namespace lockstep::frontend {

std::vector<Flag> colour_flags();

}  // namespace lockstep::frontend
