// The type and size of each frame of a video, found without decoding.
#pragma once

#include <cstdint>
#include <vector>

#include "video/ffmpeg/demuxer.h"
#include "video/read/coded_frame.h"

namespace lockstep::ffmpeg {

// Reads the demuxer to its end. `origin` is the time of the first frame that is shown. The frames are sorted
// by time; there are none if the packets' times do not tell which frame each one is.
std::vector<video::CodedFrame> read_coded_frames(Demuxer& demuxer, int64_t origin);

}  // namespace lockstep::ffmpeg
