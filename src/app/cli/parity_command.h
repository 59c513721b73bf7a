// Runs `vmaf parity`, and prints its checks.
#pragma once

#include "app/cli/console.h"
#include "app/options/arguments.h"

namespace lockstep::cli {

// Returns true if some check passed and none failed.
bool run_parity(const options::Arguments& arguments, Console& console);

}  // namespace lockstep::cli
