// Reads the picture type from a packet's headers, without decoding it.
#pragma once

#include <memory>

#include "video/ffmpeg/ffmpeg.h"

namespace lockstep::ffmpeg {

class PacketParser {
 public:
  explicit PacketParser(const AVCodecParameters& parameters);

  // This is false if FFmpeg has no parser for the codec.
  explicit operator bool() const { return parser_ != nullptr; }

  // Packets must come in the order in which they are stored, and there must be a parser.
  AVPictureType picture_type(const AVPacket& packet);

 private:
  Owned<AVCodecContext, avcodec_free_context> codec_;
  std::unique_ptr<AVCodecParserContext, decltype(&av_parser_close)> parser_;
};

}  // namespace lockstep::ffmpeg
