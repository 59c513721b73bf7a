// Raises the depth of a video, and gives a grey one neutral chroma.
#pragma once

#include <memory>

#include "video/read/source.h"

namespace lockstep::video {

// Shifts samples left. With `repeat_top_bits` luma's new bits repeat its top ones, so that white stays white
// in full-range video, as in FFmpeg. Pictures that have the format already pass as they are.
std::unique_ptr<Source> widen(std::unique_ptr<Source> source, const Format& format, bool repeat_top_bits);

}  // namespace lockstep::video
