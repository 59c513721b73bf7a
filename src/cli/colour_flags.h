// The flags that tell an HDR model the videos' colour spaces.
#pragma once

#include <vector>

#include "cli/flags.h"

namespace lockstep::cli {

std::vector<Flag> colour_flags();

}  // namespace lockstep::cli
