// The options of FFmpeg that --encoder_args gives, and what they mean for a search.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "app/search/encoders.h"

namespace lockstep::search {

// As -crf for -crf:v:0. An option of another kind of stream stays as it is.
std::string_view for_video(std::string_view flag);

class UserArguments {
 public:
  // Throws a UsageError for those that would take the choice of input or quality from the search.
  UserArguments(const std::vector<std::string>& given, const Encoder& encoder);

  const std::vector<std::string>& options() const { return options_; }  // without the filters
  const std::string& filters() const { return filters_; }
  bool has(std::string_view flag) const;

  // Whether they may change what the frames show, or how many there are.
  bool change_frames() const { return !filters_.empty() || has("-r") || has("-fpsmax"); }
  bool name_pixel_format() const { return has("-pix_fmt") || !filters_.empty(); }

  // A part of the source is encoded as if it were the start. This gives the first filter or option that may
  // then act otherwise than it does in the whole encode, such as a fade.
  std::optional<std::string> dependent_on_time() const;

  // A part also starts with a full buffer, so a limit on the bitrate barely acts on it.
  bool limit_bitrate() const;

 private:
  std::vector<std::string> options_;
  std::string filters_;
};

}  // namespace lockstep::search
