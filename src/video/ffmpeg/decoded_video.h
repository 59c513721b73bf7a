// What all readers of one compressed video share: its description, its index and its idle decoder sessions.
#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <vector>

#include "video/ffmpeg/frames.h"
#include "video/ffmpeg/stream_decoder.h"

namespace lockstep::ffmpeg {

// Thread-safe.
class DecodedVideo {
 public:
  // `start` is empty for a pipe. The decoder works in software, and has just given its first output.
  DecodedVideo(video::Parts start, video::DecoderSettings settings, const std::string& path,
               const StreamDecoder& decoder, const StreamDecoder::Output& first);

  const video::SourceInfo& info() const { return info_; }
  const video::DecoderSettings& settings() const { return settings_; }
  const std::shared_ptr<const Upright>& upright() const { return upright_; }
  const std::vector<Diagnostic>& remarks() const { return remarks_; }

  // The time of the first frame in the stream.
  int64_t origin() const { return origin_; }

  // The first call reads the whole file.
  const PacketIndex& index();

  // Each call reads the whole file.
  std::vector<video::CodedFrame> coded_frames() const;

  // A new session at the first frame.
  std::unique_ptr<StreamDecoder> open(const std::shared_ptr<const Hardware>& hardware) const;

  // Throws an Error that gives the reason unless a GPU's first output is that of the software decoder.
  void check_first_frame(const Hardware& hardware, StreamDecoder::Output& first);

  // A session on a GPU takes as long to open as dozens of frames to decode, so those that can seek are kept.
  // One that is taken stands anywhere in the video. Null if there is none.
  void keep_idle(std::unique_ptr<StreamDecoder> session);
  std::unique_ptr<StreamDecoder> take_idle(const Hardware& hardware);

 private:
  void describe(const StreamDecoder& decoder, AVFrame& frame);
  void remark_on_start(const StreamDecoder& decoder);
  std::string find_hardware_obstacle(const StreamDecoder& decoder, const AVFrame& first) const;

  video::Parts start_;
  video::DecoderSettings settings_;
  video::SourceInfo info_;
  std::shared_ptr<const Upright> upright_;
  std::vector<Diagnostic> remarks_;
  int64_t origin_ = 0;
  StreamDecoder::Output first_;  // It is kept only if a GPU may decode the video.

  std::mutex index_mutex_;
  std::optional<PacketIndex> index_;

  std::mutex mutex_;  // For the members below.
  bool can_rewind_ = false;
  std::set<const Hardware*> checked_;
  std::vector<std::unique_ptr<StreamDecoder>> idle_;
};

}  // namespace lockstep::ffmpeg
