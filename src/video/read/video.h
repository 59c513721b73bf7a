// A Video is an input of any kind, which can be opened at its start more than once.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "video/read/pipe_buffer.h"
#include "video/read/source.h"

namespace lockstep::video {

class Video {
 public:
  // `reopen` makes further sources like the first, unless that has an opener of its own. It may be empty if
  // the source cannot seek.
  explicit Video(std::unique_ptr<Source> source, Source::Opener reopen = {});

  const SourceInfo& info() const { return info_; }
  void correct_transfer(const std::string& transfer) { info_.colour.transfer = transfer; }

  // Rules out decoding this video on a GPU.
  void leave_to_software(std::string reason) { info_.hardware_obstacle = std::move(reason); }

  // Lets a video that cannot seek be opened more than once, within a window of frames. Call it before open().
  void buffer();

  // Returns null unless the video is buffered.
  PipeBuffer* pipe() const { return pipe_.get(); }

  // Returns a source at the first frame.
  std::unique_ptr<Source> open();

  // Returns a source at the first frame, and may be called from any thread. The video must be seekable.
  std::unique_ptr<Source> open_another() const { return reopen_(); }

  // These may read the whole file, but decode nothing.
  bool skips_by_seeking();
  const std::vector<int64_t>& packet_times();
  double bitrate(uint64_t first, uint64_t end) {
    return info_.seekable ? unread_source().bitrate(first, end) : 0;
  }
  std::vector<CodedFrame> coded_frames() {
    return info_.seekable ? unread_source().coded_frames() : std::vector<CodedFrame>();
  }

  // Returns how many frames start before that time, or null if the video has neither timestamps nor a frame
  // rate.
  std::optional<uint64_t> frames_before(double seconds);

  // These are the notes and warnings from opening the video.
  std::vector<Diagnostic> diagnostics;

 private:
  Source& unread_source();

  SourceInfo info_;
  std::unique_ptr<Source> unread_;
  Source::Opener reopen_;
  std::shared_ptr<PipeBuffer> pipe_;
  std::optional<std::vector<int64_t>> packet_times_;
  std::optional<bool> skips_by_seeking_;
};

}  // namespace lockstep::video
