// Runs FFmpeg once.
#pragma once

#include <atomic>
#include <filesystem>
#include <future>
#include <string>
#include <vector>

#include "app/search/encoders.h"
#include "app/search/source_video.h"
#include "app/search/temporary.h"
#include "core/os/child_process.h"

namespace lockstep::search {

class Encode {
 public:
  // Starts the command. The paths of its temporary files begin with `logs`.
  Encode(std::vector<std::string> command, const std::filesystem::path& logs);
  ~Encode();
  Encode(const Encode&) = delete;
  Encode& operator=(const Encode&) = delete;

  // Call exactly one of these three. feed() pipes frames of `source`, which must outlive this object, and
  // keeps their pictures if they take at most `spare_bytes`. run_to_end() returns true if FFmpeg succeeded.
  void feed(const SourceVideo& source, uint64_t first, uint64_t end, size_t spare_bytes);
  void feed_nothing();
  bool run_to_end();

  // This is false until FFmpeg has taken its first piped frame, so that starting up is not timed as encoding.
  bool at_work() const { return at_work_; }

  bool ended() { return process_.exit_status().has_value(); }
  uint64_t frames_done() const;
  std::string command_line() const;
  std::string error_lines() const;

  // Call this once FFmpeg has ended. It throws an Error that quotes FFmpeg's log if FFmpeg failed, or one
  // that says so if FFmpeg ignored the quality setting. `advice` is appended to the message of a failure.
  void check(const Encoder& encoder, std::string_view advice);

  // Call this after check(). It returns nothing unless feed() kept the pictures.
  std::vector<Picture> take_pictures() { return std::move(pictures_); }

 private:
  std::vector<std::string> command_;
  TemporaryPath progress_;
  TemporaryPath log_;
  os::ChildProcess process_;
  std::atomic<bool> at_work_ = false;
  std::vector<Picture> pictures_;
  std::future<void> feeding_;
};

}  // namespace lockstep::search
