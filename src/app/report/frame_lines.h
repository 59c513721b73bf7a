// Writes the streamed log, which has one line of JSON for each frame as it finishes.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "app/job/rendition.h"
#include "lockstep/report.h"

namespace lockstep::report {

// Returns a frame's line, including its newline. `name` tells the renditions of one stream apart.
std::string frame_line(const job::Rendition& rendition, std::string_view name, uint32_t frame,
                       const Precision& precision);

}  // namespace lockstep::report
