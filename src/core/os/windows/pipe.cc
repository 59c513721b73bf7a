// Windows cannot wait for a pipe that a shell has made, so each pipe has a thread that reads it into a ring.
#include "core/os/pipe.h"

#include <algorithm>
#include <condition_variable>
#include <thread>
#include <utility>

#include "core/os/windows/native.h"

namespace lockstep::os {
namespace {

constexpr size_t kRingBytes = size_t{4} << 20;
constexpr size_t kBytesInOneRead = size_t{256} << 10;

// One lock serves all pipes, so that a reader can wait for any of them.
struct PipeEvents {
  std::mutex mutex;
  std::condition_variable changed;
};

// The object is never destroyed, since a pipe's thread may outlive the program's static objects.
PipeEvents& pipe_events() {
  static auto& events = *new PipeEvents();
  return events;
}

}  // namespace

struct Pipe::State {
  explicit State(File opened) : file(std::move(opened)) {}

  bool is_ready() const { return taken < filled || ended; }

  void fill() {
    PipeEvents& events = pipe_events();
    std::unique_lock lock(events.mutex);
    while (!ended) {
      events.changed.wait(lock, [this] { return closed || filled - taken < kRingBytes; });
      if (closed) return;
      const size_t start = filled % kRingBytes;
      const size_t room = std::min({kBytesInOneRead, kRingBytes - start, kRingBytes - (filled - taken)});
      lock.unlock();
      HANDLE handle = file.native().handle.get();
      DWORD count = 0;
      const DWORD result =
          ::ReadFile(handle, &ring[start], room, &count, nullptr) != 0 ? NO_ERROR : ::GetLastError();
      // A write of no bytes arrives as a read of no bytes. That is not the end, as long as PeekNamedPipe
      // still succeeds.
      const bool is_end = result == ERROR_BROKEN_PIPE || result == ERROR_PIPE_NOT_CONNECTED ||
                          result == ERROR_HANDLE_EOF ||
                          (result == NO_ERROR && count == 0 &&
                           ::PeekNamedPipe(handle, nullptr, 0, nullptr, nullptr, nullptr) == 0);
      lock.lock();
      filled += count;
      if (!is_end && result != NO_ERROR) failure = errno_of(result);
      ended = is_end || failure != 0;
      events.changed.notify_all();
    }
  }

  File file;
  std::vector<std::byte> ring = std::vector<std::byte>(kRingBytes);
  // `filled` and `taken` count bytes since the pipe was opened.
  uint64_t filled = 0;
  uint64_t taken = 0;
  int failure = 0;
  bool ended = false;
  bool closed = false;
};

Pipe::Pipe(File file) : state_(std::make_shared<State>(std::move(file))) {
  std::thread([state = state_] { state->fill(); }).detach();
}

// A thread that misses the cancellation ends after its read.
Pipe::~Pipe() {
  const std::scoped_lock lock(pipe_events().mutex);
  state_->closed = true;
  pipe_events().changed.notify_all();
  ::CancelIoEx(state_->file.native().handle.get(), nullptr);
}

std::optional<std::vector<bool>> Pipe::wait_for_any(std::span<const Pipe* const> pipes,
                                                    std::chrono::milliseconds patience) {
  const auto is_ready = [](const Pipe* pipe) { return pipe != nullptr && pipe->state_->is_ready(); };
  std::unique_lock lock(pipe_events().mutex);
  pipe_events().changed.wait_for(lock, patience, [&] { return std::ranges::any_of(pipes, is_ready); });
  std::vector<bool> ready;
  ready.reserve(pipes.size());
  for (const Pipe* pipe : pipes) ready.push_back(is_ready(pipe));
  return ready;
}

std::optional<size_t> Pipe::read(std::span<const Piece> pieces) {
  State& state = *state_;
  std::unique_lock lock(pipe_events().mutex);
  if (state.taken == state.filled) {
    if (state.ended && state.failure == 0) return 0;
    errno = state.ended ? state.failure : EAGAIN;
    return std::nullopt;
  }
  const size_t start = state.taken % kRingBytes;
  const std::span there(&state.ring[start], std::min(state.filled - state.taken, kRingBytes - start));
  lock.unlock();
  const size_t count = scatter(there, pieces);
  lock.lock();
  state.taken += count;
  pipe_events().changed.notify_all();
  return count;
}

}  // namespace lockstep::os
