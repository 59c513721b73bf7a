// FFmpeg reports much damage only in its log. This listens to the messages about our own files, and keeps
// them off the terminal. A message counts by its level and its source; its text is only quoted.
#pragma once

#include <cstdint>
#include <mutex>
#include <string>
#include <vector>

#include "video/ffmpeg/ffmpeg.h"

namespace lockstep::ffmpeg {

// Call it whenever a video is opened.
void capture_log();

// While one lives, whatever FFmpeg logs on this thread is about our files, and not the host program's.
class LogScope {
 public:
  LogScope();
  ~LogScope();
  LogScope(const LogScope&) = delete;
  LogScope& operator=(const LogScope&) = delete;
};

// The text of a failed call's code, and what FFmpeg has logged about it on this thread.
std::string explain(int code);

// From any thread. It is a decoder's only word on why it has fallen back to software.
std::string last_logged_error();

// Throws an Error that starts with `action` if the code is negative.
void check(int code, std::string_view action);

// The first error that a demuxer has logged on this thread since the last call; empty if none.
std::string take_demuxer_error();

struct Damage {
  std::string cause;    // empty if there is none
  std::string segment;  // of a playlist, in quotes, if it is known

  explicit operator bool() const { return !cause.empty(); }
  std::string describe() const { return segment.empty() ? cause : cause + ", in " + segment; }
};

// The damage that is known of one stream, until the frames that it concerns come out. Thread-safe.
class DamageLog {
 public:
  DamageLog();
  ~DamageLog();
  DamageLog(const DamageLog&) = delete;
  DamageLog& operator=(const DamageLog&) = delete;

  // The codec must be freed first.
  void listen_to(AVCodecContext& codec);

  // So that what the codec says of its next packet is put down to that time, where FFmpeg allows.
  static void expect(AVCodecContext& codec, int64_t time);

  // Without a time, it concerns the next frame.
  void add(int64_t time, Damage damage);

  // Removes the entries up to `last`, and returns the earliest that is not before `first`.
  Damage take(int64_t first, int64_t last);

 private:
  struct Entry {
    int64_t time;
    Damage damage;
  };

  std::mutex mutex_;
  std::vector<Entry> entries_;
};

// Before FFmpeg 7, H.264's frame threads lose a frame's error flags, and only the log tells of concealment.
inline constexpr bool kThreadsKeepErrorFlags = LIBAVCODEC_VERSION_MAJOR >= 61;

}  // namespace lockstep::ffmpeg
