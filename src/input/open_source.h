// Chooses the reader of a video by its first bytes.
#pragma once

#include <memory>

#include "input/byte_source.h"
#include "input/settings.h"
#include "input/source.h"

namespace lockstep::input {

std::unique_ptr<Source> open_source(std::unique_ptr<ByteSource> bytes, const InputSettings& settings,
                                    unsigned decoder_threads);

}  // namespace lockstep::input
