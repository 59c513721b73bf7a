// The flags for summaries, limits, streamed logs and reports.
#pragma once

#include <vector>

#include "cli/flags.h"

namespace lockstep::cli {

std::vector<Flag> report_flags();

}  // namespace lockstep::cli
