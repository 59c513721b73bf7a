#include "video/ffmpeg/reordering.h"

#include <utility>

#include "video/ffmpeg/decoder_log.h"

namespace lockstep::ffmpeg {

// A stream may allow for B-frames and have none, so a parser looks for one.
ReorderingCheck::ReorderingCheck(const AVCodecParameters& parameters) {
  if (parameters.video_delay == 0) return;
  parser_.reset(av_parser_init(parameters.codec_id));
  may_reorder_ = !parser_;
  if (!parser_) return;
  parser_->flags |= PARSER_FLAG_COMPLETE_FRAMES;
  codec_.reset(allocated(avcodec_alloc_context3(nullptr)));
  check(avcodec_parameters_to_context(codec_.get(), &parameters), "cannot start a parser");
}

void ReorderingCheck::add(const AVPacket& packet) {
  times_go_back_ |= packet.pts < std::exchange(last_time_, packet.pts);
  if (!parser_ || may_reorder_ || times_go_back_) return;
  uint8_t* frame = nullptr;
  int size = 0;
  av_parser_parse2(parser_.get(), codec_.get(), &frame, &size, packet.data, packet.size, packet.pts,
                   packet.dts, packet.pos);
  may_reorder_ = parser_->pict_type == AV_PICTURE_TYPE_B;
}

}  // namespace lockstep::ffmpeg
