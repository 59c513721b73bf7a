// The segments of a playlist, or the images of a sequence, as bytes for the decoder.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "video/playlist/playlist.h"
#include "video/read/byte_source.h"

namespace lockstep::video {

// A compressed video. Each part reads as one file, and all have the path by which the video was named.
using Parts = std::vector<std::unique_ptr<ByteSource>>;

// Throws an Error that names the first segment that is missing, empty or not whole. With `allow_errors` such
// segments are left out, and reported.
Parts open_segments(const playlist::Variant& variant, const std::string& path, bool allow_errors,
                    const WarningSink& report);

}  // namespace lockstep::video
