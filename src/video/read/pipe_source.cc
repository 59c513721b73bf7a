#include "video/read/pipe_source.h"

#include <fcntl.h>
#include <poll.h>

#include <algorithm>
#include <cstring>
#include <deque>
#include <vector>

#include "video/read/checkpoint.h"
#include "video/read/messages.h"

namespace lockstep::video {
namespace {

constexpr size_t kChunkBytes = size_t{256} << 10;
constexpr size_t kLineBytes = 256;
constexpr int kCheckMilliseconds = 100;  // a signal may go to another thread, and so not end the wait

// A slow writer looks like a stuck one, so what may be held back grows with the length of a single silence: a
// slow writer costs a few megabytes, and a stuck one is freed within seconds.
constexpr int kTickMilliseconds = 20;
constexpr size_t kBacklogPerTick = size_t{1} << 20;
constexpr size_t kMaxBacklog = size_t{512} << 20;

}  // namespace

struct PipeGroup::Members {
  WarningSink report;
  std::vector<Pipe*> pipes;
  size_t allowed_backlog = 0;
};

class PipeGroup::Pipe final : public ByteSource {
 public:
  Pipe(std::string path, Descriptor pipe, std::shared_ptr<Members> group)
      : ByteSource(std::move(path)), pipe_(std::move(pipe)), group_(std::move(group)) {
#ifdef F_SETPIPE_SZ
    ::fcntl(pipe_.get(), F_SETPIPE_SZ, 1 << 20);  // fewer switches to the writer; it is no loss if refused
#endif
    group_->pipes.push_back(this);
  }
  ~Pipe() override { std::erase(group_->pipes, this); }

  std::string_view peek(size_t count) override {
    while (backlog_bytes_ < count && !ended_) {
      wait_until_readable();
      hold_back(std::max(kLineBytes, count - backlog_bytes_));
    }
    if (backlog_.empty()) return {};
    while (held().size() < count && backlog_.size() > 1) {
      backlog_.front() += backlog_[1];
      backlog_.erase(backlog_.begin() + 1);
    }
    return held().substr(0, count);
  }

  uint64_t skip(uint64_t count) override {
    scratch_.resize(std::max<uint64_t>(scratch_.size(), std::min<uint64_t>(count, kChunkBytes)));
    uint64_t done = 0;
    while (done < count) {
      const iovec piece{scratch_.data(), std::min<uint64_t>(scratch_.size(), count - done)};
      const size_t got = read_some({&piece, 1});
      if (got == 0) break;
      done += got;
    }
    return done;
  }

 private:
  size_t read_some(std::span<const iovec> pieces) override {
    if (backlog_bytes_ > 0) {
      const size_t count = std::min(held().size(), pieces.front().iov_len);
      std::memcpy(pieces.front().iov_base, held().data(), count);
      drop(count);
      backlog_bytes_ -= count;
      return count;
    }
    while (!ended_) {
      wait_until_readable();
      if (const size_t count = read_ready(pieces); count > 0) return count;
    }
    return 0;
  }

  // Only after poll: a FIFO that has had no writer yet reads as ended.
  size_t read_ready(std::span<const iovec> pieces) {
    const ssize_t count = ::readv(pipe_.get(), pieces.data(), static_cast<int>(pieces.size()));
    if (count < 0 && errno != EAGAIN && errno != EINTR) fail_with_errno("read", path());
    ended_ = count == 0;
    return std::max<ssize_t>(count, 0);
  }

  void hold_back(size_t most) {
    scratch_.resize(std::max(scratch_.size(), most));
    const iovec piece{scratch_.data(), most};
    const size_t count = read_ready({&piece, 1});
    if (count > 0) backlog_.emplace_back(scratch_.data(), count);
    backlog_bytes_ += count;
  }

  std::string_view held() const { return std::string_view(backlog_.front()).substr(consumed_); }

  void drop(size_t count) {
    consumed_ += count;
    if (consumed_ < backlog_.front().size()) return;
    backlog_.pop_front();
    consumed_ = 0;
  }

  void wait_until_readable() {
    const std::vector<Pipe*>& pipes = group_->pipes;
    const size_t own = std::ranges::find(pipes, this) - pipes.begin();
    std::vector<pollfd> watched(pipes.size());
    size_t earned_backlog = 0;
    while (true) {
      Checkpoint::pass();
      const Pipe* full = nullptr;
      for (size_t i = 0; i < pipes.size(); ++i) {
        const bool wanted =
            i == own || (!pipes[i]->ended_ && pipes[i]->backlog_bytes_ < group_->allowed_backlog);
        if (!wanted && !pipes[i]->ended_) full = pipes[i];
        watched[i] = {.fd = wanted ? pipes[i]->pipe_.get() : -1, .events = POLLIN};
      }
      const bool may_grow = full != nullptr && group_->allowed_backlog < kMaxBacklog;
      if (full != nullptr && !may_grow) announce_stall(*full);

      const int ready =
          ::poll(watched.data(), watched.size(), may_grow ? kTickMilliseconds : kCheckMilliseconds);
      if (ready < 0 && errno != EINTR) fail_with_errno("read", path());
      if (watched[own].revents != 0) return;
      if (ready == 0 && may_grow) {
        earned_backlog += kBacklogPerTick;
        group_->allowed_backlog = std::max(group_->allowed_backlog, earned_backlog);
      }
      for (size_t i = 0; i < pipes.size(); ++i) {
        if (watched[i].revents != 0) pipes[i]->hold_back(kChunkBytes);
      }
    }
  }

  void announce_stall(const Pipe& ahead) {
    if (std::exchange(stall_announced_, true)) return;
    group_->report(diagnose(kPipeStalled, path(), ahead.path(), kMaxBacklog >> 20));
  }

  Descriptor pipe_;
  std::shared_ptr<Members> group_;
  std::deque<std::string> backlog_;  // read from the pipe, but not yet asked for
  size_t backlog_bytes_ = 0;
  size_t consumed_ = 0;  // of the backlog's first chunk
  std::vector<char> scratch_;
  bool ended_ = false;
  bool stall_announced_ = false;
};

PipeGroup::PipeGroup(WarningSink report) : members_(std::make_shared<Members>()) {
  members_->report = std::move(report);
}

std::unique_ptr<ByteSource> PipeGroup::add(std::string path, Descriptor pipe) {
  return std::make_unique<Pipe>(std::move(path), std::move(pipe), members_);
}

}  // namespace lockstep::video
