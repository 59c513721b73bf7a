// MXF files, and bare streams that were remuxed, may timestamp reordered frames in the order of storage. This
// detects such times, which do not tell which frame a packet holds.
#pragma once

#include <cstdint>
#include <optional>

#include "video/ffmpeg/packet_parser.h"

namespace lockstep::ffmpeg {

class ReorderingCheck {
 public:
  explicit ReorderingCheck(const AVCodecParameters& parameters);

  // Call this for each packet, in the order of storage.
  void add(const AVPacket& packet);

  // True if the frames may be reordered although their timestamps never go back.
  bool times_hide_order() const { return may_reorder_ && !times_go_back_; }

 private:
  std::optional<PacketParser> parser_;
  int64_t last_time_ = INT64_MIN;
  bool may_reorder_ = false;
  bool times_go_back_ = false;
};

}  // namespace lockstep::ffmpeg
