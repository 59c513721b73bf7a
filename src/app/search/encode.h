// One run of FFmpeg.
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
  // Starts the command. `logs` is the start of the names of its temporary files.
  Encode(std::vector<std::string> command, const std::filesystem::path& logs);
  ~Encode();
  Encode(const Encode&) = delete;
  Encode& operator=(const Encode&) = delete;

  // Call one of these. The source must outlive it. The pictures are kept if they take at most `spare_bytes`.
  void feed(const SourceVideo& source, uint64_t first, uint64_t end, size_t spare_bytes);
  void feed_nothing();
  bool run_to_end();  // It tells whether FFmpeg succeeded.

  // Until it has taken a frame, it only starts or waits for the source.
  bool at_work() const { return at_work_; }

  bool ended() { return process_.exit_status().has_value(); }
  uint64_t frames_done() const;
  std::string command_line() const;
  std::string complaints() const;

  // Once it has ended: throws an Error with FFmpeg's words if it failed, or ignored the setting. The advice
  // ends the message of a failure.
  void check(const Encoder& encoder, std::string_view advice);

  // After the check. It is empty unless they were kept.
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
