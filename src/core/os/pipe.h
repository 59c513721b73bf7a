// Reading pipes and devices without being stuck on one of them.
#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "core/os/file.h"

namespace lockstep::os {

class Pipe {
 public:
  explicit Pipe(File file);
  ~Pipe();
  Pipe(const Pipe&) = delete;
  Pipe& operator=(const Pipe&) = delete;

  // Says of each pipe whether it has bytes, has ended or has failed, as soon as one of them has or the time
  // is up. It passes over null ones. Empty on failure, with errno set, which is EINTR after a signal.
  static std::optional<std::vector<bool>> wait_for_any(std::span<const Pipe* const> pipes,
                                                       std::chrono::milliseconds patience);

  // Takes what is there, which is nothing only at the end. Wait first, since a FIFO that has had no writer
  // yet reads as ended. Empty on failure, with errno set, which is EAGAIN or EINTR if there is more to come.
  std::optional<size_t> read(std::span<const Piece> pieces);

 private:
  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace lockstep::os
