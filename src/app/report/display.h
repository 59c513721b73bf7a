// Turns video frames into pixels for an ordinary screen.
#pragma once

#include "app/report/image.h"
#include "lockstep/picture.h"
#include "video/read/source_info.h"

namespace lockstep::report {

inline video::Window whole_frame(const Format& format) { return {0, 0, format.width, format.height}; }

// Converts a window of a picture in host memory to RGB. Each pixel is the mean of a square of `shrink` by
// `shrink` samples. PQ and HLG are tone-mapped.
Image to_rgb(const Picture& picture, const video::Colour& colour, const video::Window& window, int shrink);

}  // namespace lockstep::report
