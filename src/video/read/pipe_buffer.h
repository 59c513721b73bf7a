// Keeps the latest frames of a pipe, so that they can be read more than once.
#pragma once

#include <cstdint>
#include <deque>
#include <memory>

#include "video/read/reading.h"

namespace lockstep::video {

// Use it, and all that it opens, from one thread.
class PipeBuffer : public std::enable_shared_from_this<PipeBuffer> {
 public:
  explicit PipeBuffer(std::unique_ptr<Source> pipe);

  // A source that starts at frame 0. Its `next` throws an Error for a frame that was released.
  std::unique_ptr<Source> open();

  // How many frames should be kept behind the one that is scored, and how many may be read from there on.
  uint64_t history() const;
  uint64_t window() const;

  // Every frame that is read stays in memory until this passes it.
  void release_before(uint64_t frame);

  // Passes over one frame that was released before it came. False if there is none.
  bool discard_one();

 private:
  class Cursor;

  uint64_t frames_within(uint64_t bytes) const;
  uint64_t frames_read() const { return first_ + frames_.size(); }

  // Reads up to that frame. Null beyond the last.
  const Reading* find(uint64_t frame);

  std::unique_ptr<Source> pipe_;
  std::deque<Reading> frames_;
  uint64_t first_ = 0;  // The number of the oldest of those.
  uint64_t released_ = 0;
  std::optional<Reading> end_;  // What came in place of one more frame.
  bool started_ = false;
};

}  // namespace lockstep::video
