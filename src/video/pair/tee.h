// Gives several readers the frames of one source, which is read once.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "video/read/source.h"

namespace lockstep::video {

// The source's frames must be complete, with no `fill` left to run. A frame is kept until every remaining
// branch has read it, so the branches must advance together, on one thread, and skip the same frames.
std::vector<std::unique_ptr<Source>> tee(std::unique_ptr<Source> source, size_t branches);

}  // namespace lockstep::video
