// Parses the first line of a YUV4MPEG2 stream.
#pragma once

#include <string_view>

#include "video/read/source_info.h"

namespace lockstep::video {

constexpr std::string_view kY4mSignature = "YUV4MPEG2";

struct Y4mHeader {
  SourceInfo info;
  // If true, each frame has a fourth plane.
  bool alpha = false;
};

// `line` must not include its line ending. Throws an Error that names the faulty tag.
Y4mHeader parse_y4m_header(std::string_view line);

}  // namespace lockstep::video
