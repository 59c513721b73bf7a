// Chooses the reader of a video.
#pragma once

#include <memory>
#include <string>

#include "video/read/byte_source.h"
#include "video/read/decoding.h"
#include "video/read/settings.h"
#include "video/read/source.h"

namespace lockstep::video {

std::unique_ptr<Source> open_source(std::unique_ptr<ByteSource> bytes, const InputSettings& settings,
                                    const DecoderSettings& decoding);

// Opens a path that names one variant of a playlist, or an image sequence.
std::unique_ptr<Source> open_segmented(const std::string& path, const InputSettings& settings,
                                       DecoderSettings decoding, const WarningSink& report);

}  // namespace lockstep::video
