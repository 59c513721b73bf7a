// Lets a front end stop a thread that is deep within reading, or waiting for a pipe.
#pragma once

#include <functional>

namespace lockstep::video {

// While it lives, its thread calls `check` before each read, and every so often while a pipe is silent. To
// stop the reading, `check` throws anything but an Error, which would pass for damage to the video.
class Checkpoint {
 public:
  explicit Checkpoint(std::function<void()> check);
  ~Checkpoint();
  Checkpoint(const Checkpoint&) = delete;
  Checkpoint& operator=(const Checkpoint&) = delete;

  // Does nothing on a thread that has none.
  static void pass();

 private:
  std::function<void()> check_;
  const Checkpoint* outer_;
};

}  // namespace lockstep::video
