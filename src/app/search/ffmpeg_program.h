// Starts the user's FFmpeg, and finds out what it can do.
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
  // The banner states the version and the configuration.
  std::string banner;

  // Builds from Git name no release, but every build names the major and minor version of libavformat.
  std::pair<int, int> libavformat;

  // -fps_mode came with FFmpeg 5.1.
  bool has_fps_mode() const { return libavformat >= std::pair(59, 27); }
  // FFmpeg has passed HDR metadata to encoders since version 7.0.
  bool passes_hdr_metadata() const { return libavformat.first >= 61; }
};

// Throws unless FFmpeg starts and has the encoder.
FfmpegBuild check_ffmpeg(const Request& request, const std::filesystem::path& folder);

os::ChildProcess start_ffmpeg(const std::vector<std::string>& words, const TemporaryPath& output,
                              const TemporaryPath& errors);

// Returns the exit status. The wait can be interrupted through a video::Checkpoint.
int wait_for(os::ChildProcess& process);

// Returns the names of the video encoders in the output of `ffmpeg -encoders`.
std::vector<std::string> video_encoders_in(const std::string& list);

// A wrapper may hide the banner, and is then taken for a recent build.
std::pair<int, int> libavformat_version(const std::string& banner);

// Returns the lines of a log that may explain a failure, indented.
std::string error_lines_in(const std::string& log);

}  // namespace lockstep::search
