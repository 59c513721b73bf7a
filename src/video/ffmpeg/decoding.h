// All that the rest of the program asks of FFmpeg.
#pragma once

#include "video/read/decoding.h"

namespace lockstep::ffmpeg {

const video::Decoding& decoding();

}  // namespace lockstep::ffmpeg
