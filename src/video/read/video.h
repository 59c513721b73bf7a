// A video of any kind, which may be read from its start more than once.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "video/read/pipe_buffer.h"
#include "video/read/source.h"

namespace lockstep::video {

class Video {
 public:
  using Opener = std::function<std::unique_ptr<Source>()>;

  // `reopen` gives further sources like the first. It may be empty unless that one is seekable.
  explicit Video(std::unique_ptr<Source> source, Opener reopen = {});

  const SourceInfo& info() const { return info_; }
  void correct_transfer(const std::string& transfer) { info_.colour.transfer = transfer; }

  // Lets a video that cannot seek be opened more than once, within a window. Call it before `open`.
  void buffer();

  // Null unless it is buffered.
  PipeBuffer* pipe() const { return pipe_.get(); }

  // A source at the first frame.
  std::unique_ptr<Source> open();

  // These may read the whole file, but decode nothing.
  bool skips_by_seeking();
  const std::vector<int64_t>& packet_times();
  double bitrate() { return info_.seekable ? unread_source().bitrate() : 0; }

  // The number of frames that start before that time. Null if the frames have no times.
  std::optional<uint64_t> frames_before(double seconds);

  // What was said while it was opened.
  std::vector<Diagnostic> diagnostics;

 private:
  Source& unread_source();

  SourceInfo info_;
  std::unique_ptr<Source> unread_;
  Opener reopen_;
  std::shared_ptr<PipeBuffer> pipe_;
  std::optional<std::vector<int64_t>> packet_times_;
  std::optional<bool> skips_by_seeking_;
};

}  // namespace lockstep::video
