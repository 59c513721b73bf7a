// Follows a recipe with FFmpeg's own filters, so that the samples are those that the ffmpeg command gives.
#pragma once

#include <memory>

#include "video/convert/recipe.h"
#include "video/read/source.h"

namespace lockstep::ffmpeg {

std::unique_ptr<video::Source> convert(std::unique_ptr<video::Source> source, const video::Recipe& recipe,
                                       unsigned threads);

}  // namespace lockstep::ffmpeg
