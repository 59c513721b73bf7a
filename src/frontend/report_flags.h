// The flags for summaries, limits, streamed logs and reports.
#pragma once

#include <vector>

#include "frontend/flags.h"

namespace lockstep::frontend {

std::vector<Flag> report_flags();

}  // namespace lockstep::frontend
