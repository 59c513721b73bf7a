// One pass of a codec over a demuxer's packets.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "video/ffmpeg/decoder_log.h"
#include "video/ffmpeg/demuxer.h"
#include "video/ffmpeg/hardware.h"
#include "video/ffmpeg/packet_index.h"

namespace lockstep::ffmpeg {

class StreamDecoder {
 public:
  struct Output {
    OwnedFrame frame;  // null at the end
    int64_t time = 0;  // in the stream's ticks; the frame's number if it has none
    Damage damage;     // of this frame, or of what is missing just before it
  };

  // Without hardware, it decodes in software.
  StreamDecoder(video::Parts parts, const video::DecoderSettings& settings,
                std::shared_ptr<const Hardware> hardware = nullptr);

  const std::shared_ptr<const Hardware>& hardware() const { return hardware_; }

  const Demuxer& demuxer() const { return demuxer_; }

  // What the bitstream says, which is all that a stream without times has; 0/1 if nothing.
  AVRational coded_rate() const { return codec_->framerate; }

  // About how many frames a GPU would keep for this stream. Known once the first frame has come.
  int frames_on_hardware() const;

  // In presentation order.
  Output next();

  // The frames that follow start at an exact entry. That is not after `time`, if the container's index is
  // sound. The parameter sets must outlive the decoder.
  bool seek(int64_t time, const ParameterSets& parameter_sets);

  // Packets before the first key frame, which cannot be decoded.
  uint64_t leading_packets() const { return leading_packets_; }

  // Known once the first frame has come.
  bool has_film_grain() const { return has_film_grain_; }

  // Of the packets read so far; 0 if unknown.
  double bitrate() const;

 private:
  enum class Awaited { kAnyPacket, kKeyFrame, kExactEntry };

  const AVCodec& find_decoder() const;
  Packet read_packet();
  void add_parameter_sets(OwnedPacket& entry) const;
  void feed();
  void complete_tags(AVFrame& frame) const;
  int64_t time_of(const AVFrame& frame);

  std::string path_;
  std::shared_ptr<const Hardware> hardware_;
  Demuxer demuxer_;
  DamageLog damage_;
  Owned<AVCodecContext, avcodec_free_context> codec_;
  bool no_film_grain_;
  bool has_film_grain_ = false;
  Awaited awaited_;
  const ParameterSets* parameter_sets_ = nullptr;  // from the first seek on
  int64_t entry_time_ = AV_NOPTS_VALUE;            // of the first packet that was decoded and is shown
  uint64_t leading_packets_ = 0;
  int64_t decoded_until_ = AV_NOPTS_VALUE;  // every frame up to this time has had its packet

  std::optional<int64_t> first_time_;
  int64_t last_time_ = -1;
  int64_t interval_ = 1;

  PacketTotals shown_;
};

}  // namespace lockstep::ffmpeg
