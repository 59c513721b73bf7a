// Reads YUV4MPEG2 streams.
#pragma once

#include <memory>

#include "input/byte_source.h"
#include "input/source.h"

namespace lockstep::input {

std::unique_ptr<Source> open_y4m(std::unique_ptr<ByteSource> bytes);

}  // namespace lockstep::input
