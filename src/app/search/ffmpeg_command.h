// Builds FFmpeg's command lines. The probes and the command that the user is given come from the same code.
#pragma once

#include <string>
#include <vector>

#include "app/search/encoders.h"
#include "app/search/ffmpeg_program.h"
#include "app/search/probe.h"
#include "app/search/source_video.h"
#include "app/search/user_arguments.h"

namespace lockstep::search {

class FfmpegCommand {
 public:
  // The encoder and the source must outlive this object.
  FfmpegCommand(const Request& request, const FfmpegBuild& build, const Encoder& encoder,
                const SourceVideo& source);

  const UserArguments& user_arguments() const { return user_; }

  // True if the trial encodes only a part of the source. A part is piped as raw frames, since FFmpeg does not
  // seek exactly in every container.
  bool is_piped(const Trial& trial) const { return trial.segment.encoded != Scene{0, source_.frames()}; }

  enum class Sound { kLeftOut, kKept };
  std::vector<std::string> words(const Trial& trial, const std::string& output, Sound sound) const;

 private:
  std::vector<std::string> input_words(const Trial& trial) const;
  std::string filters(const Trial& trial) const;
  std::vector<std::string> tag_words() const;
  std::vector<std::string> timing_words(const Trial& trial) const;
  std::vector<std::string> user_words(const Trial& trial) const;

  std::string program_;
  std::string timing_flag_;
  const Encoder& encoder_;
  const SourceVideo& source_;
  UserArguments user_;
};

bool takes_zones(const Encoder& encoder);

// Returns the value of x264's and x265's option `zones`, relative to the trial's level.
std::string zones_option(const Trial& trial);

}  // namespace lockstep::search
