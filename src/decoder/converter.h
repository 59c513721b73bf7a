// Follows a recipe with FFmpeg's own filters, so that the samples are those that the ffmpeg command gives.
#pragma once

#include <memory>

#include "input/recipe.h"
#include "input/source.h"

namespace lockstep::decoder {

std::unique_ptr<input::Source> convert(std::unique_ptr<input::Source> source, const input::Recipe& recipe,
                                       unsigned threads);

}  // namespace lockstep::decoder
