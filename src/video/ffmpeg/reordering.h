// MXF, and bare streams that were remuxed, may stamp reordered frames in the order of storage. Such times do
// not tell which frame a packet is.
#pragma once

#include <cstdint>
#include <optional>

#include "video/ffmpeg/packet_parser.h"

namespace lockstep::ffmpeg {

class ReorderingCheck {
 public:
  explicit ReorderingCheck(const AVCodecParameters& parameters);

  // Each packet, in the order of storage.
  void add(const AVPacket& packet);

  // Whether frames may be reordered, though their times never go back.
  bool times_hide_order() const { return may_reorder_ && !times_go_back_; }

 private:
  std::optional<PacketParser> parser_;
  int64_t last_time_ = INT64_MIN;
  bool may_reorder_ = false;
  bool times_go_back_ = false;
};

}  // namespace lockstep::ffmpeg
