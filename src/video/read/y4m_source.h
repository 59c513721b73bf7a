// Reads YUV4MPEG2 streams.
#pragma once

#include <memory>

#include "video/read/byte_source.h"
#include "video/read/source.h"

namespace lockstep::video {

std::unique_ptr<Source> open_y4m(std::unique_ptr<ByteSource> bytes);

}  // namespace lockstep::video
