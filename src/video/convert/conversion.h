// Crops and converts a video's frames without FFmpeg, on the host or on the destination's device.
#pragma once

#include <memory>

#include "video/convert/recipe.h"
#include "video/read/source.h"

namespace lockstep::video {

// `stored` describes the video before any part of the recipe. What the decoding module has done already is
// not done again.
std::unique_ptr<Source> convert_frames(std::unique_ptr<Source> source, const SourceInfo& stored,
                                       const Recipe& recipe);

}  // namespace lockstep::video
