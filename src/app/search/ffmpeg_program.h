// The user's FFmpeg: how it is started, and what it can do.
#pragma once

#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include "app/search/request.h"
#include "app/search/temporary.h"
#include "core/os/child_process.h"

namespace lockstep::search {

struct FfmpegBuild {
  std::string banner;  // It has the version and the configuration.

  // Builds from Git name no release, but every build names the major and minor version of libavformat.
  std::pair<int, int> libavformat;

  bool has_fps_mode() const { return libavformat >= std::pair(59, 27); }  // FFmpeg 5.1
  bool passes_hdr_metadata() const { return libavformat.first >= 61; }    // FFmpeg 7.0
};

// Throws unless FFmpeg starts and has the encoder.
FfmpegBuild check_ffmpeg(const Request& request, const std::filesystem::path& folder);

os::ChildProcess start_ffmpeg(const std::vector<std::string>& words, const TemporaryPath& output,
                              const TemporaryPath& errors);

// Gives the exit status. An interruption ends the wait.
int wait_for(os::ChildProcess& process);

// The lines of a log that may explain a failure, indented.
std::string complaints_in(const std::string& log);

}  // namespace lockstep::search
