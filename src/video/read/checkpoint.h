// Lets a front end stop a thread that is deep within reading, or waiting for a pipe.
#pragma once

#include <functional>

namespace lockstep::video {

// While a Checkpoint exists, its thread calls `check` before each read, and periodically while waiting for a
// pipe. To stop the reading, `check` throws anything but an Error, which would be taken for damage to the
// video.
class Checkpoint {
 public:
  explicit Checkpoint(std::function<void()> check);
  ~Checkpoint();
  Checkpoint(const Checkpoint&) = delete;
  Checkpoint& operator=(const Checkpoint&) = delete;

  // Calls the check of this thread's Checkpoint, if there is one.
  static void pass();

 private:
  std::function<void()> check_;
  const Checkpoint* outer_;
};

}  // namespace lockstep::video
