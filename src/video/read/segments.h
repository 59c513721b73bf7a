// Joins the segments of a playlist, or the images of a sequence, into bytes for the decoder.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "video/playlist/playlist.h"
#include "video/read/byte_source.h"

namespace lockstep::video {

// A compressed video consists of parts that each read as one file. All of them have the path by which the
// video was named.
using Parts = std::vector<std::unique_ptr<ByteSource>>;

// Throws an Error that names the first segment that is missing, empty or incomplete. With `allow_errors`,
// such segments are reported and left out.
Parts open_segments(const playlist::Variant& variant, const std::string& path, bool allow_errors,
                    const WarningSink& report);

}  // namespace lockstep::video
