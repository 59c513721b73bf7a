// Turns what a GPU's decoder leaves in its memory into pictures that are scored there.
#pragma once

#include <memory>

#include "video/read/source.h"

namespace lockstep::video {

// Raises the depth to the format's by a left shift. Frames that have no surface pass as they are.
std::unique_ptr<Source> import_surfaces(std::unique_ptr<Source> source, const Format& format);

}  // namespace lockstep::video
