// Describes how one frame of a compressed video is stored.
#pragma once

#include <cstdint>

namespace lockstep::video {

struct CodedFrame {
  // The time counts from the video's first frame.
  double seconds = 0;
  uint32_t bytes = 0;
  // The type is I, P or B, or ? if it is unknown.
  char type = '?';
};

}  // namespace lockstep::video
