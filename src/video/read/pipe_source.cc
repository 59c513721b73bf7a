#include "video/read/pipe_source.h"

#include <algorithm>
#include <cstring>
#include <deque>
#include <vector>

#include "core/os/pipe.h"
#include "core/os/system_error.h"
#include "video/read/checkpoint.h"
#include "video/read/messages.h"

namespace lockstep::video {
namespace {

constexpr size_t kChunkBytes = size_t{256} << 10;
constexpr size_t kLineBytes = 256;
// Waits time out, since a signal may be delivered to another thread and so not interrupt them.
constexpr std::chrono::milliseconds kCheckInterval(100);

// A slow writer looks like a blocked one, so the allowed backlog grows with the length of a single wait. A
// slow writer then costs a few megabytes, and a blocked one is freed within seconds.
constexpr std::chrono::milliseconds kBacklogTick(20);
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
  Pipe(std::string path, os::File pipe, std::shared_ptr<Members> group)
      : ByteSource(std::move(path)), pipe_(std::move(pipe)), group_(std::move(group)) {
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
      const os::Piece piece{scratch_.data(), std::min<uint64_t>(scratch_.size(), count - done)};
      const size_t got = read_some({&piece, 1});
      if (got == 0) break;
      done += got;
    }
    return done;
  }

 private:
  size_t read_some(std::span<const os::Piece> pieces) override {
    if (backlog_bytes_ > 0) {
      const size_t count = std::min(held().size(), pieces.front().size);
      std::memcpy(pieces.front().data, held().data(), count);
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

  size_t read_ready(std::span<const os::Piece> pieces) {
    const std::optional<size_t> count = pipe_.read(pieces);
    if (!count && errno != EAGAIN && errno != EINTR) fail_with_errno("read", path());
    ended_ = count == size_t{0};
    return count.value_or(0);
  }

  void hold_back(size_t most) {
    scratch_.resize(std::max(scratch_.size(), most));
    const os::Piece piece{scratch_.data(), most};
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
    std::vector<const os::Pipe*> watched(pipes.size());
    size_t earned_backlog = 0;
    while (true) {
      Checkpoint::pass();
      const Pipe* full = nullptr;
      for (size_t i = 0; i < pipes.size(); ++i) {
        const bool wanted =
            i == own || (!pipes[i]->ended_ && pipes[i]->backlog_bytes_ < group_->allowed_backlog);
        if (!wanted && !pipes[i]->ended_) full = pipes[i];
        watched[i] = wanted ? &pipes[i]->pipe_ : nullptr;
      }
      const bool may_grow = full != nullptr && group_->allowed_backlog < kMaxBacklog;
      if (full != nullptr && !may_grow) announce_stall(*full);

      const auto ready = os::Pipe::wait_for_any(watched, may_grow ? kBacklogTick : kCheckInterval);
      if (!ready && errno == EINTR) continue;
      if (!ready) fail_with_errno("read", path());
      if ((*ready)[own]) return;
      if (may_grow && std::count(ready->begin(), ready->end(), true) == 0) {
        earned_backlog += kBacklogPerTick;
        group_->allowed_backlog = std::max(group_->allowed_backlog, earned_backlog);
      }
      for (size_t i = 0; i < pipes.size(); ++i) {
        if ((*ready)[i]) pipes[i]->hold_back(kChunkBytes);
      }
    }
  }

  void announce_stall(const Pipe& ahead) {
    if (std::exchange(stall_announced_, true)) return;
    group_->report(diagnose(kPipeStalled, path(), ahead.path(), kMaxBacklog >> 20));
  }

  os::Pipe pipe_;
  std::shared_ptr<Members> group_;
  // The backlog has been read from the pipe, but not yet asked for.
  std::deque<std::string> backlog_;
  size_t backlog_bytes_ = 0;
  // This many bytes of the backlog's first chunk have been consumed.
  size_t consumed_ = 0;
  std::vector<char> scratch_;
  bool ended_ = false;
  bool stall_announced_ = false;
};

PipeGroup::PipeGroup(WarningSink report) : members_(std::make_shared<Members>()) {
  members_->report = std::move(report);
}

std::unique_ptr<ByteSource> PipeGroup::add(std::string path, os::File pipe) {
  return std::make_unique<Pipe>(std::move(path), std::move(pipe), members_);
}

}  // namespace lockstep::video
