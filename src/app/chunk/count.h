// The length of a clip, and its division into ranges.
#pragma once

#include <cstdint>
#include <vector>

#include "app/chunk/range.h"
#include "app/job/settings.h"

namespace lockstep::chunk {

// The frames that a whole run gives its longest rendition. Where seeking is exact, only the last ones are
// decoded. A pipe is an Error, since counting would use it up.
uint32_t count_frames(const job::Settings& settings);

// Ranges of equal length that cover the clip, each as near to `frames` as can be. There is only one if later
// ones would have to read the videos from their start.
std::vector<Range> divide(const job::Settings& settings, uint32_t frames);

}  // namespace lockstep::chunk
