// Keeps the latest frames of a pipe, so that they can be read more than once.
#pragma once

#include <cstdint>
#include <deque>
#include <memory>

#include "video/read/reading.h"

namespace lockstep::video {

// The buffer and all sources that it opens must be used from one thread.
class PipeBuffer : public std::enable_shared_from_this<PipeBuffer> {
 public:
  explicit PipeBuffer(std::unique_ptr<Source> pipe);

  // Returns a source that starts at frame 0. Its next() throws an Error for a frame that was released.
  std::unique_ptr<Source> open();

  // history() is how many frames should be kept before the one being scored, and window() is how many may be
  // buffered in all.
  uint64_t history() const;
  uint64_t window() const;

  // Frees the frames before `frame`. Every frame that is read stays in memory until it is released.
  void release_before(uint64_t frame);

  // Skips one frame that was released before it was read. Returns false if there is none.
  bool discard_one();

 private:
  class Cursor;

  uint64_t frames_within(uint64_t bytes) const;
  uint64_t frames_read() const { return first_ + frames_.size(); }

  // Reads up to `frame` and returns it, or null if the video ends before it.
  const Reading* find(uint64_t frame);

  std::unique_ptr<Source> pipe_;
  std::deque<Reading> frames_;
  // This is the number of the oldest frame in `frames_`.
  uint64_t first_ = 0;
  uint64_t released_ = 0;
  // This holds the end of the video, or the damage, that followed the last frame.
  std::optional<Reading> end_;
  bool started_ = false;
};

}  // namespace lockstep::video
