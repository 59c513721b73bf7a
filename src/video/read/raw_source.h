// Reads planes without headers.
#pragma once

#include <memory>

#include "video/read/byte_source.h"
#include "video/read/source.h"

namespace lockstep::video {

// Unless `as_is`, it throws if the bytes contradict the format.
std::unique_ptr<Source> open_raw(std::unique_ptr<ByteSource> bytes, const Format& format, bool as_is);

// For a file that is no whole number of frames. The Error lists the formats that would fit.
[[noreturn]] void fail_for_raw_size(const SourceInfo& info);

}  // namespace lockstep::video
