// Finds the length of a clip, and divides it into ranges.
#pragma once

#include <cstdint>
#include <vector>

#include "app/chunk/range.h"
#include "app/job/settings.h"

namespace lockstep::chunk {

// Returns how many frames a whole run would score for its longest rendition. If seeking is exact, only the
// last frames are decoded. Throws an Error for a pipe, since counting would use it up.
uint32_t count_frames(const job::Settings& settings);

// Returns ranges of equal length that cover the clip, each as close to `frames` long as possible. There is
// only one range if later ones would have to read the videos from their start.
std::vector<Range> divide(const job::Settings& settings, uint32_t frames);

}  // namespace lockstep::chunk
