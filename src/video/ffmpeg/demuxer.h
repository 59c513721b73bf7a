// Reads the packets of a video, which may span several containers, and puts them on one timeline.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "video/ffmpeg/bitstream.h"
#include "video/ffmpeg/container.h"
#include "video/read/decoding.h"

namespace lockstep::ffmpeg {

class Demuxer {
 public:
  Demuxer(video::Parts parts, const video::DecoderSettings& settings);

  // The first container describes the whole video.
  const Container& first() const { return first_; }
  AVStream& stream() const { return first_.stream(); }
  const Bitstream& bitstream() const { return bitstream_; }
  bool timed() const { return first_.timed(); }
  size_t parts() const { return parts_.size(); }

  // The packet's timestamps are unwrapped, so they keep rising when the container's clock overflows.
  Packet read();

  // Returns the quoted path of the segment or image that holds the frame at `time`, or nothing for a plain
  // file. If the video has no timestamps, `time` is a frame number.
  std::string segment_at(int64_t time) const;

  // Seeks to a key frame at or before `time`, in a video of one part. Returns false if the format cannot
  // seek.
  bool seek(int64_t time);

 private:
  Container& current() { return later_ ? *later_ : first_; }
  Packet read_across_parts();
  Damage check_end() const;
  void unwrap(int64_t& time);
  void join_times(AVPacket& packet);

  video::DecoderSettings settings_;
  std::string path_;
  // Each part becomes null once it has been opened.
  video::Parts parts_;
  size_t next_part_ = 1;
  Container first_;
  std::unique_ptr<Container> later_;
  Bitstream bitstream_;

  // This is the latest timestamp on the current part's own clock.
  std::optional<int64_t> last_time_;
  // This offset is added to the current part's timestamps, and is absent until its first packet.
  std::optional<int64_t> shift_ = 0;
  int64_t earliest_ = INT64_MAX;
  // This is the greatest timestamp so far, after adding the offset.
  int64_t latest_ = INT64_MIN;
  int64_t last_duration_ = 1;
  int64_t packets_ = 0;
  // This maps the time of each segment's first packet to its quoted path.
  std::map<int64_t, std::string> segments_;
};

// Returns independent cursors on the parts, or nothing if they cannot be read twice.
video::Parts fork(const video::Parts& parts);

// Returns the packet's presentation time, or its decoding time if the container gives no other.
inline int64_t time_of(const AVPacket& packet) {
  return packet.pts != AV_NOPTS_VALUE ? packet.pts : packet.dts;
}

}  // namespace lockstep::ffmpeg
