// Checks the flags of raw video against its bytes. Neighbouring samples are alike, so the bytes nearly repeat
// after one sample, one row and one frame, and those distances can be measured.
#pragma once

#include <string>

#include "lockstep/format.h"
#include "video/read/byte_source.h"

namespace lockstep::video {

// Flat pictures and noise neither confirm nor contradict a format.
struct LayoutVerdict {
  bool confirmed = false;
  // This says how the bytes contradict the format, and is empty if they do not.
  std::string evidence;
  // These are the flags that would fit, such as "-w 320 -h 180".
  std::string likely_flags;
};

// Consumes no bytes. In a pipe, only the first frames are examined.
LayoutVerdict check_raw_layout(ByteSource& bytes, const Format& given);

}  // namespace lockstep::video
