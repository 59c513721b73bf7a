// Opens the videos that the settings name.
#pragma once

#include <vector>

#include "video/read/settings.h"
#include "video/read/video.h"

namespace lockstep::video {

// The reference comes first, and may be the only one. Master playlists must have been expanded. Throws an
// Error that names the file, the cause and the remedy. The sink hears what pipes have to say, for as long as
// they are read.
std::vector<Video> open_videos(const InputSettings& settings, unsigned threads, const WarningSink& report);

}  // namespace lockstep::video
