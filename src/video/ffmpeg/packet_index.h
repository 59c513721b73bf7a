// The times of all frames of a video, found without decoding.
#pragma once

#include <cstdint>
#include <vector>

#include "video/ffmpeg/demuxer.h"

namespace lockstep::ffmpeg {

// Times are sorted, and count from the first frame that is shown.
struct PacketIndex {
  std::vector<int64_t> frames;
  std::vector<int64_t> entries;  // the frames from which decoding is exact
  bool exact = false;            // each packet is one sound frame, and its time tells which
};

// Reads the demuxer to its end. `origin` is the time of the first frame that is shown.
PacketIndex read_index(Demuxer& demuxer, int64_t origin);

}  // namespace lockstep::ffmpeg
