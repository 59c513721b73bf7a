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
    // The PID is absent if the fault may concern any stream.
    std::optional<int> pid;
    std::string_view cause;
  };

  // `source` tells where a playlist's segments start, and must outlive this object. It is null for a pipe.
  explicit TransportCheck(const video::ByteSource* source) : source_(source) {}

  // Call this for each read of the file. Bytes that do not continue those seen so far are ignored, since
  // FFmpeg also looks at the file's end when it opens it.
  void add(uint64_t position, std::span<const uint8_t> bytes);

  // Says that the file ends at this position.
  void finish(uint64_t position);

  // Removes the faults before that position, and returns the first that concerns the stream.
  std::optional<Fault> take(int pid, uint64_t before);

 private:
  struct Stream {
    int first_counter;
    int counter;
    // This is the position of the stream's latest packet.
    uint64_t position;
    // If true, the continuity counter has been seen to carry on from one segment into the next.
    bool counts_on = false;
  };

  bool find_sync(bool at_end);
  bool start_is_lost() const;
  void scan(bool at_end);
  void check_packet(std::span<const uint8_t> packet);
  void check_counter(int pid, Stream& stream, int counter);
  std::span<const uint8_t> unscanned() const;

  const video::ByteSource* source_;
  std::vector<uint8_t> buffer_;
  // This is the position in the file at which the buffer ends.
  uint64_t end_ = 0;
  // The next packet starts at this position, or the search for one goes on there.
  uint64_t next_ = 0;
  // The distance between packets is 0 until synchronisation is found.
  size_t stride_ = 0;
  bool starts_with_sync_byte_ = false;
  bool has_started_ = false;
  std::map<int, Stream> streams_;
  std::deque<Fault> faults_;
};

}  // namespace lockstep::ffmpeg
