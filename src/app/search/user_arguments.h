// Interprets the FFmpeg options that --encoder_args gives.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "app/search/encoders.h"

namespace lockstep::search {

// Strips a video stream specifier, so -crf:v:0 becomes -crf. An option for another kind of stream stays as it
// is.
std::string_view for_video(std::string_view flag);

class UserArguments {
 public:
  // Throws a UsageError for arguments that would override the search's choice of input or quality.
  UserArguments(const std::vector<std::string>& given, const Encoder& encoder);

  // The options do not include -vf, whose value filters() returns.
  const std::vector<std::string>& options() const { return options_; }
  const std::string& filters() const { return filters_; }
  bool has(std::string_view flag) const;

  // True if the arguments may change what the frames show, or how many there are.
  bool change_frames() const { return !filters_.empty() || has("-r") || has("-fpsmax"); }
  bool name_pixel_format() const { return has("-pix_fmt") || !filters_.empty(); }

  // A part of the source is encoded as if it were the start. This returns the first filter or option, such as
  // a fade, that may then act differently than in the whole encode.
  std::optional<std::string> dependent_on_time() const;

  // True if the arguments limit the bitrate. A short encode starts with a full buffer, so such a limit barely
  // affects it.
  bool limit_bitrate() const;

 private:
  std::vector<std::string> options_;
  std::string filters_;
};

}  // namespace lockstep::search
