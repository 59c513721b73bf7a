// FFmpeg reports much damage only in its log. This captures the messages about our own files, and keeps them
// off the terminal. A message is judged by its level and its source, and its text is only quoted.
#pragma once

#include <cstdint>
#include <mutex>
#include <string>
#include <vector>

#include "video/ffmpeg/ffmpeg.h"

namespace lockstep::ffmpeg {

// Call this whenever a video is opened.
void capture_log();

// While a LogScope exists, whatever FFmpeg logs on this thread is taken to be about our files, and not the
// host program's.
class LogScope {
 public:
  LogScope();
  ~LogScope();
  LogScope(const LogScope&) = delete;
  LogScope& operator=(const LogScope&) = delete;
};

// Returns the text of an FFmpeg error code, with any error that FFmpeg has logged on this thread.
std::string explain(int code);

// Returns the first error that the latest codec has logged on any thread. It is a decoder's only explanation
// of why it has fallen back to software.
std::string last_logged_error();

// Throws an Error that starts with `action` if the code is negative.
void check(int code, std::string_view action);

// Returns the first error that a demuxer has logged on this thread since the last call, if there is one.
std::string take_demuxer_error();

struct Damage {
  // The cause is empty if there is no damage.
  std::string cause;
  // This is the quoted path of the playlist's segment, if that is known.
  std::string segment;

  explicit operator bool() const { return !cause.empty(); }
  std::string describe() const { return segment.empty() ? cause : cause + ", in " + segment; }
};

// Stores the known damage of one stream until the affected frames come out of the decoder. It is thread-safe.
class DamageLog {
 public:
  DamageLog();
  ~DamageLog();
  DamageLog(const DamageLog&) = delete;
  DamageLog& operator=(const DamageLog&) = delete;

  // Captures the codec's messages. The codec must be freed before this log is destroyed.
  void listen_to(AVCodecContext& codec);

  // Attributes the codec's messages about its next packet to `time`, in the versions of FFmpeg that allow it.
  static void expect(AVCodecContext& codec, int64_t time);

  // If `time` is AV_NOPTS_VALUE, the damage concerns the next frame.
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
