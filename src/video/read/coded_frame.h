// How one frame of a compressed video is stored.
#pragma once

#include <cstdint>

namespace lockstep::video {

struct CodedFrame {
  double seconds = 0;  // Since the video's first frame.
  uint32_t bytes = 0;
  char type = '?';  // I, P or B, if that is known.
};

}  // namespace lockstep::video
