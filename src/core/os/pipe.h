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

  // Waits until a pipe has bytes, has ended or has failed, or until the time is up, and returns which pipes
  // are ready. Null pipes are skipped. On failure it returns nothing and sets errno, which is EINTR after a
  // signal.
  static std::optional<std::vector<bool>> wait_for_any(std::span<const Pipe* const> pipes,
                                                       std::chrono::milliseconds patience);

  // Reads the bytes that are available, and returns 0 only at the end. Call wait_for_any first, since a FIFO
  // that has had no writer yet reads as ended. On failure it returns nothing and sets errno, which is EAGAIN
  // or EINTR if there is more to come.
  std::optional<size_t> read(std::span<const Piece> pieces);

 private:
  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace lockstep::os
