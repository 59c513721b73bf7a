// Reads a compressed video as a Source.
#pragma once

#include <memory>

#include "video/read/decoding.h"

namespace lockstep::ffmpeg {

// Opening decodes the first frame, since only that tells the true format and tags.
std::unique_ptr<video::Source> open_decoded(video::Parts parts, const video::DecoderSettings& settings);

}  // namespace lockstep::ffmpeg
