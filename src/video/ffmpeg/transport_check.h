// Finds the lost and cut packets of an MPEG transport stream (ISO/IEC 13818-1), many of which FFmpeg passes
// over.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "video/read/byte_source.h"

namespace lockstep::ffmpeg {

inline constexpr std::string_view kPacketsLost =
    "transport packets are lost or out of sequence, as also where two files were joined";

class TransportCheck {
 public:
  struct Fault {
    uint64_t position;
    std::optional<int> pid;  // absent if it may concern any
    std::string_view cause;
  };

  // `source` tells where a playlist's segments start, and must outlive it; it is null for a pipe.
  explicit TransportCheck(const video::ByteSource* source) : source_(source) {}

  // For each read of the file. Bytes that do not go on from those seen so far are passed over, since FFmpeg
  // also looks at the file's end when it opens it.
  void add(uint64_t position, std::span<const uint8_t> bytes);

  // Says that the file ends at this position.
  void finish(uint64_t position);

  // Removes the faults before that position, and returns the first that concerns the stream.
  std::optional<Fault> take(int pid, uint64_t before);

 private:
  struct Stream {
    int first_counter;
    int counter;
    uint64_t position;       // of its latest packet
    bool counts_on = false;  // from one segment into the next
  };

  bool find_sync(bool at_end);
  bool start_is_lost() const;
  void scan(bool at_end);
  void check_packet(std::span<const uint8_t> packet);
  void check_counter(int pid, Stream& stream, int counter);
  std::span<const uint8_t> unscanned() const;

  const video::ByteSource* source_;
  std::vector<uint8_t> buffer_;
  uint64_t end_ = 0;   // of the buffer, in the file
  uint64_t next_ = 0;  // where the next packet starts, or the search for one goes on
  size_t stride_ = 0;  // 0 while the packets' places are unknown
  bool starts_with_sync_byte_ = false;
  bool has_started_ = false;
  std::map<int, Stream> streams_;
  std::deque<Fault> faults_;
};

}  // namespace lockstep::ffmpeg
