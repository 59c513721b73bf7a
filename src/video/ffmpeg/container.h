// Demuxes one file with FFmpeg. FFmpeg gets its bytes from a ByteSource, and may not open anything itself.
#pragma once

#include <cstdint>
#include <exception>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "video/ffmpeg/decoder_log.h"
#include "video/ffmpeg/ffmpeg.h"
#include "video/ffmpeg/transport_check.h"
#include "video/read/decoding.h"

namespace lockstep::ffmpeg {

struct Packet {
  // The data is null at the end of the stream.
  OwnedPacket data;
  // The damage may concern this packet, missing data next to it, or the end of the stream.
  Damage damage;
};

class Container {
 public:
  // With `describe`, FFmpeg probes the streams in full, which costs the decoding of a frame.
  Container(std::unique_ptr<video::ByteSource> bytes, const video::DecoderSettings& settings, bool describe);
  Container(const Container&) = delete;
  Container& operator=(const Container&) = delete;

  AVFormatContext& file() const { return *file_; }
  AVStream& stream() const { return *stream_; }

  // Both ignore streams of cover art.
  int video_streams() const { return video_streams_; }
  int stream_number() const { return stream_number_; }

  bool timed() const { return timed_; }
  bool holds_images() const;
  bool is_format(std::string_view name) const { return name == file_->iformat->name; }

  // Returns the field order that the container states, before FFmpeg has guessed one from the stream.
  AVFieldOrder stated_field_order() const;

  // Returns the quoted path of the playlist's segment that holds that byte, or nothing for a plain file.
  std::string segment_at(int64_t position) const;

  Packet read();

  // True if reading the bytes has thrown, in which case every later call throws too.
  bool has_failed() const { return failure_ != nullptr; }

  // Seeks to a key frame at or before `time`. Returns false if the format cannot seek.
  bool seek(int64_t time);

 private:
  static int read_bytes(void* self, uint8_t* buffer, int size);
  static int64_t seek_bytes(void* self, int64_t offset, int whence);
  static void free_io(AVIOContext** io);

  void open();
  void find_streams();
  void choose_stream(const video::DecoderSettings& settings);
  void rethrow_failure() const;
  void note_logged_error();
  Packet demux();

  std::unique_ptr<video::ByteSource> bytes_;
  // This cursor stays at the first byte, and is null for a pipe.
  std::unique_ptr<video::ByteSource> start_;
  // Messages about the header use this name, which for a playlist is that of the first segment.
  std::string name_;
  // This is the position of `bytes_`.
  uint64_t position_ = 0;
  bool reached_end_ = false;
  // An exception from `bytes_` is stored here, since it cannot be thrown through FFmpeg.
  std::exception_ptr failure_;
  bool wanted_other_file_ = false;
  std::optional<TransportCheck> transport_;

  Owned<AVIOContext, free_io> io_;
  Owned<AVFormatContext, avformat_close_input> file_;
  AVStream* stream_ = nullptr;
  int video_streams_ = 0;
  int stream_number_ = 0;
  bool timed_ = true;
  // There is one field order for each stream.
  std::vector<AVFieldOrder> stated_field_orders_;

  // FFmpeg reads ahead, so an error that it logs is stored with its position until a packet reaches that
  // position.
  std::optional<std::pair<int64_t, std::string>> logged_error_;
  // In a transport stream the next packet is read early, since it shows where the current one ends.
  std::optional<Packet> following_;
};

}  // namespace lockstep::ffmpeg
