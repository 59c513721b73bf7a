#include "video/ffmpeg/packet_parser.h"

#include "video/ffmpeg/decoder_log.h"

namespace lockstep::ffmpeg {

PacketParser::PacketParser(const AVCodecParameters& parameters)
    : parser_(av_parser_init(parameters.codec_id), av_parser_close) {
  if (!parser_) return;
  parser_->flags |= PARSER_FLAG_COMPLETE_FRAMES;
  codec_.reset(allocated(avcodec_alloc_context3(nullptr)));
  check(avcodec_parameters_to_context(codec_.get(), &parameters), "cannot start a parser");
}

AVPictureType PacketParser::picture_type(const AVPacket& packet) {
  uint8_t* frame = nullptr;
  int size = 0;
  // Some parsers never set the type, and its initial value is I.
  parser_->pict_type = AV_PICTURE_TYPE_NONE;
  av_parser_parse2(parser_.get(), codec_.get(), &frame, &size, packet.data, packet.size, packet.pts,
                   packet.dts, packet.pos);
  return static_cast<AVPictureType>(parser_->pict_type);
}

}  // namespace lockstep::ffmpeg
