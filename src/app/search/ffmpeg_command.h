// The words of each FFmpeg command. Probes and the command that the user is given come from the same code.
#pragma once

#include <string>
#include <vector>

#include "app/search/encoders.h"
#include "app/search/probe.h"
#include "app/search/source_video.h"

namespace lockstep::search {

class FfmpegCommand {
 public:
  // Throws a UsageError for arguments that would take the choice of input or quality from the search. The
  // encoder and the source must outlive it.
  FfmpegCommand(const Request& request, const Encoder& encoder, const SourceVideo& source);

  // Whether the user's filters may change what the frames show, or how many there are.
  bool changes_frames() const { return !user_filters_.empty() || has_argument("-r"); }
  bool names_pixel_format() const { return has_argument("-pix_fmt") || !user_filters_.empty(); }

  // A part of the source comes as raw frames on standard input, since FFmpeg does not seek exactly in every
  // container.
  bool is_piped(const Trial& trial) const { return trial.segment.encoded != Scene{0, source_.frames()}; }

  enum class Sound { kLeftOut, kKept };
  std::vector<std::string> words(const Trial& trial, const std::string& output, Sound sound) const;

 private:
  bool has_argument(std::string_view flag) const;
  std::vector<std::string> input_words(const Trial& trial) const;
  std::string filters(const Trial& trial) const;
  std::vector<std::string> tag_words() const;
  std::vector<std::string> user_words(const Trial& trial) const;

  std::string program_;
  const Encoder& encoder_;
  const SourceVideo& source_;
  std::vector<std::string> arguments_;  // without the filters
  std::string user_filters_;
};

bool takes_zones(const Encoder& encoder);

// As the option `zones` of x264 and x265 takes them, for an encode at the trial's level.
std::string zones_option(const Trial& trial);

}  // namespace lockstep::search
