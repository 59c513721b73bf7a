// Holds what all readers of one compressed video share: its description, its index and its idle decoder
// sessions.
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

// All methods are thread-safe.
class DecodedVideo {
 public:
  // `start` is empty for a pipe. `decoder` must be a software decoder, and `first` its first output.
  DecodedVideo(video::Parts start, video::DecoderSettings settings, const std::string& path,
               const StreamDecoder& decoder, const StreamDecoder::Output& first);

  const video::SourceInfo& info() const { return info_; }
  const video::DecoderSettings& settings() const { return settings_; }
  const std::shared_ptr<const Upright>& upright() const { return upright_; }
  const std::vector<Diagnostic>& opening_diagnostics() const { return opening_diagnostics_; }

  // Returns the timestamp of the stream's first frame.
  int64_t origin() const { return origin_; }

  // The first call reads the whole file.
  const PacketIndex& index();

  // Adds up the packets of the frames in [first, end). Without an index, it reads the file only that far.
  PacketTotals totals_of(uint64_t first, uint64_t end);

  // Each call reads the whole file.
  std::vector<video::CodedFrame> coded_frames() const;

  // Returns a new decoder session at the first frame.
  std::unique_ptr<StreamDecoder> open(const std::shared_ptr<const Hardware>& hardware) const;

  // Throws an Error that gives the reason unless a GPU's first frame equals the software decoder's.
  void check_first_frame(const Hardware& hardware, StreamDecoder::Output& first);

  // Opening a session on a GPU takes as long as decoding dozens of frames, so sessions that can seek are kept
  // for reuse. take_idle() returns one at an arbitrary position, or null if there is none.
  void keep_idle(std::unique_ptr<StreamDecoder> session);
  std::unique_ptr<StreamDecoder> take_idle(const Hardware& hardware);

 private:
  void describe(const StreamDecoder& decoder, AVFrame& frame);
  void diagnose_start(const StreamDecoder& decoder);
  std::string find_hardware_obstacle(const StreamDecoder& decoder, const AVFrame& first) const;

  video::Parts start_;
  video::DecoderSettings settings_;
  video::SourceInfo info_;
  std::shared_ptr<const Upright> upright_;
  std::vector<Diagnostic> opening_diagnostics_;
  int64_t origin_ = 0;
  // The first frame is kept only if a GPU may decode the video.
  StreamDecoder::Output first_;

  std::mutex index_mutex_;
  std::optional<PacketIndex> index_;

  // This mutex guards the members below.
  std::mutex mutex_;
  bool can_rewind_ = false;
  std::set<const Hardware*> checked_;
  std::vector<std::unique_ptr<StreamDecoder>> idle_;
};

}  // namespace lockstep::ffmpeg
