// Defines and checks the flags of `vmaf parity`.
#pragma once

#include <vector>

#include "app/options/flags.h"

namespace lockstep::options {

std::vector<FlagGroup> parity_flag_groups();

// Throws a UsageError unless the flags name one pair of videos, or none.
void check_parity_flags(const Arguments& arguments);

}  // namespace lockstep::options
