// A compressed video as a source.
#pragma once

#include <memory>

#include "input/decoding.h"

namespace lockstep::decoder {

// Decodes the first frame, since only that tells the true format and tags.
std::unique_ptr<input::Source> open_decoded(input::Parts parts, const input::DecoderSettings& settings);

}  // namespace lockstep::decoder
