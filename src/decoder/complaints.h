// FFmpeg reports much damage only in its log. This listens to the log, and keeps it off the terminal.
#pragma once

#include <cstdint>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "decoder/ffmpeg.h"

namespace lockstep::decoder {

void capture_log();

// The text of a failed call's code, and what FFmpeg has logged about it on this thread.
std::string explain(int code);

// From any thread. It is a decoder's only word on why it has fallen back to software.
std::string last_logged_error();

// Throws an Error that starts with `action` if the code is negative.
void check(int code, std::string_view action);

// The first error that a demuxer has logged on this thread since the last call; empty if none.
std::string take_demuxer_complaint();

// How many of a playlist's segments could not be opened on this thread since the last call.
int take_missed_segments();

// The damage that is known of one stream, until the frames that it concerns come out. Thread-safe.
class Complaints {
 public:
  Complaints();
  ~Complaints();
  Complaints(const Complaints&) = delete;
  Complaints& operator=(const Complaints&) = delete;

  // The codec must be freed first.
  void listen_to(AVCodecContext& codec);

  // So that what the codec says of its next packet is put down to that time, where FFmpeg allows.
  static void expect(AVCodecContext& codec, int64_t time);

  // Without a time, it concerns the next frame.
  void add(int64_t time, std::string text);

  // Removes those up to `last`, and returns the earliest that is not before `first`.
  std::string take(int64_t first, int64_t last);

 private:
  struct Complaint {
    int64_t time;
    std::string text;
  };

  std::mutex mutex_;
  std::vector<Complaint> complaints_;
};

}  // namespace lockstep::decoder
