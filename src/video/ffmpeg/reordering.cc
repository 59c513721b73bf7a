#include "video/ffmpeg/reordering.h"

#include <utility>

namespace lockstep::ffmpeg {

// A stream may allow for B-frames and have none, so a parser looks for one.
ReorderingCheck::ReorderingCheck(const AVCodecParameters& parameters) {
  if (parameters.video_delay > 0) may_reorder_ = !parser_.emplace(parameters);
}

void ReorderingCheck::add(const AVPacket& packet) {
  times_go_back_ |= packet.pts < std::exchange(last_time_, packet.pts);
  if (!parser_ || may_reorder_ || times_go_back_) return;
  may_reorder_ = parser_->picture_type(packet) == AV_PICTURE_TYPE_B;
}

}  // namespace lockstep::ffmpeg
