// Gives several readers the frames of one source, which is read once.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "video/read/source.h"

namespace lockstep::video {

// The source's frames need no fill. A frame is kept until every branch that lives has had it, so the branches
// must advance together, on one thread, and all skip alike.
std::vector<std::unique_ptr<Source>> tee(std::unique_ptr<Source> source, size_t branches);

}  // namespace lockstep::video
