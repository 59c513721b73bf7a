#include "core/os/pipe.h"

#include <fcntl.h>
#include <poll.h>

#include <utility>

#include "core/os/posix/native.h"

namespace lockstep::os {

struct Pipe::State {
  explicit State(File opened) : file(std::move(opened)) {}
  int descriptor() const { return file.native().descriptor; }

  File file;
};

Pipe::Pipe(File file) : state_(std::make_shared<State>(std::move(file))) {
#ifdef F_SETPIPE_SZ
  // A larger pipe switches to its writer less often. It is no loss if that is refused.
  ::fcntl(state_->descriptor(), F_SETPIPE_SZ, 1 << 20);
#endif
}

Pipe::~Pipe() = default;

std::optional<std::vector<bool>> Pipe::wait_for_any(std::span<const Pipe* const> pipes,
                                                    std::chrono::milliseconds patience) {
  std::vector<pollfd> watched;
  watched.reserve(pipes.size());
  for (const Pipe* pipe : pipes)
    watched.push_back({.fd = pipe != nullptr ? pipe->state_->descriptor() : -1, .events = POLLIN});
  if (::poll(watched.data(), watched.size(), static_cast<int>(patience.count())) < 0) return std::nullopt;
  std::vector<bool> ready;
  ready.reserve(watched.size());
  for (const pollfd& pipe : watched) ready.push_back(pipe.revents != 0);
  return ready;
}

std::optional<size_t> Pipe::read(std::span<const Piece> pieces) {
  return count_unless_failed(
      ::readv(state_->descriptor(), to_iovecs(pieces).data(), static_cast<int>(pieces.size())));
}

}  // namespace lockstep::os
