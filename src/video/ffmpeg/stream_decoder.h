// Runs one decoder over a demuxer's packets.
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
    // The frame is null at the end of the stream.
    OwnedFrame frame;
    // The time is in the stream's ticks, or is the frame's number if the stream has no timestamps.
    int64_t time = 0;
    // The damage concerns this frame, or data that is missing just before it.
    Damage damage;
  };

  // If `hardware` is null, decoding is in software.
  StreamDecoder(video::Parts parts, const video::DecoderSettings& settings,
                std::shared_ptr<const Hardware> hardware = nullptr);

  const std::shared_ptr<const Hardware>& hardware() const { return hardware_; }

  const Demuxer& demuxer() const { return demuxer_; }

  // Returns the frame rate that the bitstream states, or 0/1. A stream without timestamps has no other.
  AVRational coded_rate() const { return codec_->framerate; }

  // Returns about how many frames a GPU would keep for this stream. It is valid after the first frame.
  int frames_on_hardware() const;

  // Returns the frames in presentation order.
  Output next();

  // Makes decoding go on from an exact entry point, which is at or before `time` unless the container's index
  // is wrong. The parameter sets must outlive the decoder.
  bool seek(int64_t time, const ParameterSets& parameter_sets);

  // Returns how many packets came before the first key frame, and so could not be decoded.
  uint64_t leading_packets() const { return leading_packets_; }

  // This is valid after the first frame.
  bool has_film_grain() const { return has_film_grain_; }

  // Returns the bitrate of the packets read so far, or 0 if it is unknown.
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
  // This is null until the first seek.
  const ParameterSets* parameter_sets_ = nullptr;
  // This is the time of the first packet that was decoded and is shown.
  int64_t entry_time_ = AV_NOPTS_VALUE;
  uint64_t leading_packets_ = 0;
  // The packets of all frames up to this time have been sent to the decoder.
  int64_t decoded_until_ = AV_NOPTS_VALUE;

  std::optional<int64_t> first_time_;
  int64_t last_time_ = -1;
  int64_t interval_ = 1;

  PacketTotals shown_;
};

}  // namespace lockstep::ffmpeg
