// One file that FFmpeg demuxes. FFmpeg gets its bytes from us, and may open nothing itself.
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
  OwnedPacket data;  // null at the end
  Damage damage;     // of this packet or of what is missing next to it, or of the end
};

class Container {
 public:
  // `describe` makes FFmpeg find out all about the streams, which costs the decoding of a frame.
  Container(std::unique_ptr<video::ByteSource> bytes, const video::DecoderSettings& settings, bool describe);
  Container(const Container&) = delete;
  Container& operator=(const Container&) = delete;

  AVFormatContext& file() const { return *file_; }
  AVStream& stream() const { return *stream_; }

  // Cover art counts in neither.
  int video_streams() const { return video_streams_; }
  int stream_number() const { return stream_number_; }

  bool timed() const { return timed_; }
  bool holds_images() const;
  bool is_format(std::string_view name) const { return name == file_->iformat->name; }

  // As the container states it, before FFmpeg has guessed one from the stream.
  AVFieldOrder stated_field_order() const;

  // The playlist's segment that holds that byte, in quotes; empty for a plain file.
  std::string segment_at(int64_t position) const;

  Packet read();

  // Whether reading its bytes has thrown, as every later call will.
  bool has_failed() const { return failure_ != nullptr; }

  // To a key frame at or before this time. False if the format cannot.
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
  std::unique_ptr<video::ByteSource> start_;  // null for a pipe
  std::string name_;                          // for messages about its header
  uint64_t position_ = 0;                     // of `bytes_`
  bool reached_end_ = false;
  std::exception_ptr failure_;  // of the bytes, on its way through FFmpeg
  bool wanted_other_file_ = false;
  std::optional<TransportCheck> transport_;

  Owned<AVIOContext, free_io> io_;
  Owned<AVFormatContext, avformat_close_input> file_;
  AVStream* stream_ = nullptr;
  int video_streams_ = 0;
  int stream_number_ = 0;
  bool timed_ = true;
  std::vector<AVFieldOrder> stated_field_orders_;  // by stream

  // FFmpeg reads ahead, so an error that it logs waits for the first packet behind the place where that was.
  std::optional<std::pair<int64_t, std::string>> logged_error_;
  std::optional<Packet>
      following_;  // in a transport stream, where it shows how far the packet before reaches
};

}  // namespace lockstep::ffmpeg
