// The first line of a YUV4MPEG2 stream.
#pragma once

#include <string_view>

#include "video/read/source_info.h"

namespace lockstep::video {

constexpr std::string_view kY4mSignature = "YUV4MPEG2";

struct Y4mHeader {
  SourceInfo info;
  bool alpha = false;  // a fourth plane follows
};

// `line` has no line ending. Throws an Error that names the tag.
Y4mHeader parse_y4m_header(std::string_view line);

}  // namespace lockstep::video
