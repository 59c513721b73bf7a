// Turns master playlists into the videos that they stand for.
#pragma once

#include <string>
#include <vector>

#include "lockstep/error.h"
#include "video/read/settings.h"

namespace lockstep::video {

// Replaces a master playlist or an MPD by all of its video variants if it is a distorted video, and by its
// best variant if it is the reference. Other paths stay as they are, so expanding twice changes nothing.
InputSettings expand_variants(InputSettings settings, const WarningSink& report = ignore_warning);

// Returns every file that is opened to read the video.
std::vector<std::string> files_of(const std::string& video, const InputSettings& settings);

}  // namespace lockstep::video
