// Finds the type and size of each frame of a video without decoding it.
#pragma once

#include <cstdint>
#include <vector>

#include "video/ffmpeg/demuxer.h"
#include "video/read/coded_frame.h"

namespace lockstep::ffmpeg {

// Reads the demuxer to its end. `origin` is the time of the first frame that is shown. Returns the frames
// sorted by time, or nothing if the packets' times do not identify their frames.
std::vector<video::CodedFrame> read_coded_frames(Demuxer& demuxer, int64_t origin);

}  // namespace lockstep::ffmpeg
