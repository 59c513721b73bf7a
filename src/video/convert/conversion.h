// Crops and converts a video's frames without FFmpeg, on the host or on the destination's device.
#pragma once

#include <memory>

#include "video/convert/recipe.h"
#include "video/read/source.h"

namespace lockstep::video {

// `stored` describes the video before any step of the recipe. Steps that the decoding module has already done
// are not repeated.
std::unique_ptr<Source> convert_frames(std::unique_ptr<Source> source, const SourceInfo& stored,
                                       const Recipe& recipe);

}  // namespace lockstep::video
