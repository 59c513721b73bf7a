// Opens the videos that the settings name.
#pragma once

#include <vector>

#include "video/read/settings.h"
#include "video/read/video.h"

namespace lockstep::video {

// The reference comes first, and may be the only one. Master playlists must have been expanded. Throws an
// Error that names the file, the cause and the remedy. The sink hears what pipes have to say, for as long as
// they are read. The supplied videos take the places of the empty paths, in order.
std::vector<Video> open_videos(const InputSettings& settings, unsigned threads, const WarningSink& report,
                               std::vector<Video> supplied = {});

}  // namespace lockstep::video
