// The packets of a file's video stream.
#pragma once

#include <cstdint>
#include <exception>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "decoder/ffmpeg.h"
#include "decoder/playlist.h"
#include "input/byte_source.h"

namespace lockstep::decoder {

class Demuxer {
 public:
  // Takes the first video stream that is not cover art.
  explicit Demuxer(std::unique_ptr<input::ByteSource> bytes);
  Demuxer(const Demuxer&) = delete;
  Demuxer& operator=(const Demuxer&) = delete;

  AVFormatContext& file() const { return *file_; }
  AVStream& stream() const { return *stream_; }
  bool timed() const { return timed_; }

  // As the container states it, before FFmpeg has guessed one from the stream.
  AVFieldOrder stated_field_order() const;

  // Null at the end, and valid until the next call. Its times do not wrap.
  AVPacket* read();

  // What was wrong with the last packet or before it, or with the end; empty if nothing.
  const std::string& damage() const { return damage_; }

  // To a key frame at or before this time. False if the format cannot.
  bool seek(int64_t time);

 private:
  static int read_bytes(void* self, uint8_t* buffer, int size);
  static int64_t seek_bytes(void* self, int64_t offset, int whence);
  static void free_io(AVIOContext** io);

  bool is_format(std::string_view name) const { return name == file_->iformat->name; }
  void open();
  void note_complaint();
  void unwrap(int64_t& time);

  std::unique_ptr<input::ByteSource> bytes_;
  std::unique_ptr<input::ByteSource> start_;  // null for a pipe
  std::exception_ptr failure_;                // of the bytes, on its way through FFmpeg
  PlaylistWatch playlist_;
  Owned<AVIOContext, free_io> io_;
  Owned<AVFormatContext, avformat_close_input> file_;
  AVStream* stream_ = nullptr;
  bool timed_ = true;
  std::vector<AVFieldOrder> stated_field_orders_;  // by stream
  OwnedPacket packet_{allocated(av_packet_alloc())};
  std::optional<int64_t> last_time_;

  // FFmpeg reads ahead, so a complaint waits for the first packet behind the place where it was made.
  std::optional<std::pair<int64_t, std::string>> complaint_;
  std::string damage_;
};

}  // namespace lockstep::decoder
