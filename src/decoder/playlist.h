// FFmpeg passes over the segments that an HLS or DASH playlist names in vain, and waits for ever for those of
// a live one. This notices both.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "decoder/ffmpeg.h"

namespace lockstep::decoder {

class PlaylistWatch {
 public:
  // Before the file is opened. It must be closed before this is destroyed.
  void attach(AVFormatContext& file);

  // After opening, whether or not that has worked; `file` is null if not. Throws for a live playlist.
  void check_opened(const AVFormatContext* file, const std::string& path);

  // Counts the segments that FFmpeg has missed on this thread since the last call.
  void note_misses();

  // For each packet of the video. A miss alone proves nothing, since DASH asks for one segment too many.
  bool follows_missing_segment(const AVPacket& packet);

  void forget_place() { next_time_.reset(); }

 private:
  static int should_give_up(void* self);

  bool missed_ = false;
  int misses_in_a_row_ = 0;
  std::optional<int64_t> next_time_ = 0;
};

}  // namespace lockstep::decoder
