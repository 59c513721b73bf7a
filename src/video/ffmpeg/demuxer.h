// The packets of a video, which may lie in several containers, on one line of time.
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

  // The first one describes the whole video.
  const Container& first() const { return first_; }
  AVStream& stream() const { return first_.stream(); }
  const Bitstream& bitstream() const { return bitstream_; }
  bool timed() const { return first_.timed(); }
  size_t parts() const { return parts_.size(); }

  // Its times do not wrap.
  Packet read();

  // The playlist's segment or the image that holds the frame of this time, in quotes; empty for a plain file.
  // Without times, the frames' numbers stand in.
  std::string segment_at(int64_t time) const;

  // For a video of one part: to a key frame at or before this time. False if the format cannot.
  bool seek(int64_t time);

 private:
  Container& current() { return later_ ? *later_ : first_; }
  Packet read_across_parts();
  Damage check_end() const;
  void unwrap(int64_t& time);
  void join_times(AVPacket& packet);

  video::DecoderSettings settings_;
  std::string path_;
  video::Parts parts_;  // each is null once it has been opened
  size_t next_part_ = 1;
  Container first_;
  std::unique_ptr<Container> later_;
  Bitstream bitstream_;

  std::optional<int64_t> last_time_;  // as the present part counts
  std::optional<int64_t> shift_ = 0;  // of the present part's times; absent until its first packet
  int64_t earliest_ = INT64_MAX;
  int64_t latest_ = INT64_MIN;  // the greatest time so far, after shifting
  int64_t last_duration_ = 1;
  int64_t packets_ = 0;
  std::map<int64_t, std::string> segments_;  // by the time of their first packets
};

// Empty if they cannot be read twice.
video::Parts fork(const video::Parts& parts);

// A packet's place in presentation order, as well as the container tells.
inline int64_t time_of(const AVPacket& packet) {
  return packet.pts != AV_NOPTS_VALUE ? packet.pts : packet.dts;
}

}  // namespace lockstep::ffmpeg
