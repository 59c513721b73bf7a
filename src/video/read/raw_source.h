// Reads planes without headers.
#pragma once

#include <memory>

#include "video/read/byte_source.h"
#include "video/read/source.h"

namespace lockstep::video {

// Throws if the bytes contradict the format, unless `as_is` is set.
std::unique_ptr<Source> open_raw(std::unique_ptr<ByteSource> bytes, const Format& format, bool as_is);

// Throws the Error for a file that is not a whole number of frames, listing the formats that would fit.
[[noreturn]] void fail_for_raw_size(const SourceInfo& info);

}  // namespace lockstep::video
