// Checks the flags of raw video against its bytes. Neighbouring samples are alike, so the bytes repeat after
// one sample, one row and one frame, and those distances can be measured.
#pragma once

#include <string>

#include "lockstep/format.h"
#include "video/read/byte_source.h"

namespace lockstep::video {

// Flat pictures and noise neither confirm nor contradict a format.
struct LayoutVerdict {
  bool confirmed = false;
  std::string evidence;      // how the bytes contradict the format; empty if they do not
  std::string likely_flags;  // such as "-w 320 -h 180"
};

// Consumes nothing. Of a pipe it looks at the first frames only.
LayoutVerdict check_raw_layout(ByteSource& bytes, const Format& given);

}  // namespace lockstep::video
