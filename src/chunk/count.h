// The length of a clip, for dividing it into ranges.
#pragma once

#include <cstdint>

#include "input/settings.h"

namespace lockstep::chunk {

// The frames that a whole run gives its longest rendition. Where seeking is exact, only the last ones are
// decoded. A pipe is an Error, since counting would use it up.
uint32_t count_frames(const input::InputSettings& settings);

}  // namespace lockstep::chunk
