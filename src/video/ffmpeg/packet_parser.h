// Reads the picture type from a packet's headers, without decoding it.
#pragma once

#include <memory>

#include "video/ffmpeg/ffmpeg.h"

namespace lockstep::ffmpeg {

class PacketParser {
 public:
  explicit PacketParser(const AVCodecParameters& parameters);

  // False if FFmpeg has no parser for the codec.
  explicit operator bool() const { return parser_ != nullptr; }

  // It takes the packets in the order of storage, and only if there is a parser.
  AVPictureType picture_type(const AVPacket& packet);

 private:
  Owned<AVCodecContext, avcodec_free_context> codec_;
  std::unique_ptr<AVCodecParserContext, decltype(&av_parser_close)> parser_;
};

}  // namespace lockstep::ffmpeg
