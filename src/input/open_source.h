// Chooses the reader of a video.
#pragma once

#include <memory>
#include <string>

#include "input/byte_source.h"
#include "input/decoding.h"
#include "input/settings.h"
#include "input/source.h"

namespace lockstep::input {

std::unique_ptr<Source> open_source(std::unique_ptr<ByteSource> bytes, const InputSettings& settings,
                                    const DecoderSettings& decoding);

// For a path that names one variant of a playlist, or an image sequence.
std::unique_ptr<Source> open_segmented(const std::string& path, const InputSettings& settings,
                                       DecoderSettings decoding, const WarningSink& report);

}  // namespace lockstep::input
