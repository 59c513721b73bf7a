// Opens the videos that the settings name.
#pragma once

#include <vector>

#include "video/read/settings.h"
#include "video/read/video.h"

namespace lockstep::video {

// Returns the reference, followed by any distorted videos. Master playlists must already be expanded. The
// `supplied` videos take the places of the empty paths, in order. `report` is kept, and gets the pipes'
// diagnostics for as long as they are read. An Error names the file, the cause and the remedy.
std::vector<Video> open_videos(const InputSettings& settings, unsigned threads, const WarningSink& report,
                               std::vector<Video> supplied = {});

}  // namespace lockstep::video
