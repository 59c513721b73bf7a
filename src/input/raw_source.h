// Reads planes without headers, and looks for signs that their format was given wrongly.
#pragma once

#include <memory>

#include "input/byte_source.h"
#include "input/source.h"

namespace lockstep::input {

std::unique_ptr<Source> open_raw(std::unique_ptr<ByteSource> bytes, const Format& format);

}  // namespace lockstep::input
