// Gives the rest of the program its only access to FFmpeg.
#pragma once

#include "video/read/decoding.h"

namespace lockstep::ffmpeg {

const video::Decoding& decoding();

}  // namespace lockstep::ffmpeg
