// The streamed log: one JSON object a line, for each frame as it finishes.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "app/job/rendition.h"
#include "lockstep/report.h"

namespace lockstep::report {

// With its newline. `name` tells the renditions of one stream apart.
std::string frame_line(const job::Rendition& rendition, std::string_view name, uint32_t frame,
                       const Precision& precision);

}  // namespace lockstep::report
