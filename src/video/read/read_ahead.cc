#include "video/read/read_ahead.h"

#include <deque>
#include <future>

#include "core/thread_pool.h"
#include "video/read/reading.h"

namespace lockstep::video {
namespace {

void complete(std::optional<Frame>& frame, bool thumbnails) {
  if (!frame) return;
  if (frame->fill) std::exchange(frame->fill, nullptr)();
  if (!thumbnails || !frame->picture || !frame->picture.on_host()) return;
  frame->thumbnail = make_thumbnail(frame->picture, 0);
  if (!frame->chroma_thumbnails) frame->chroma_thumbnails = make_chroma_thumbnails(frame->picture);
}

class ReadAhead final : public Stage {
 public:
  ReadAhead(std::unique_ptr<Source> source, Overlap overlap, size_t frames, Place place)
      : Stage(std::move(source)),
        overlap_(overlap),
        window_(frames),
        place_(place),
        workers_(overlap == Overlap::kFills ? frames : static_cast<size_t>(overlap == Overlap::kReading)) {}

  void start(const Destination& destination) override {
    thumbnails_ = destination.thumbnails && place_ == Place::kLast;
    upstream().start(destination);
  }

  void prefetch() override {
    while (pending_.size() < window_) {
      Pending& pending = pending_.emplace_back();
      if (overlap_ != Overlap::kReading) read(pending.reading);
      pending.done = workers_.run([this, &reading = pending.reading](unsigned /*worker*/) {
        if (overlap_ == Overlap::kReading) read(reading);
        complete(reading.frame, thumbnails_);
      });
    }
  }

  std::optional<Frame> next(const WarningSink& report) override {
    prefetch();
    pending_.front().done.wait();
    Pending oldest = std::move(pending_.front());
    pending_.pop_front();
    if (overlap_ == Overlap::kReading) prefetch();
    oldest.done.get();
    oldest.reading.replay(report);
    return std::move(oldest.reading.frame);
  }

  uint64_t skip(uint64_t count, const WarningSink& report) override {
    // A short skip reads and discards its frames, which is cheaper than stopping the reading thread.
    constexpr uint64_t kWorthStopping = 16;
    if (overlap_ == Overlap::kReading && !pending_.empty() && count < window_ + kWorthStopping)
      return discard(count, report);
    for (const Pending& pending : pending_) pending.done.wait();
    uint64_t done = 0;
    for (; done < count && !pending_.empty(); ++done) {
      Pending oldest = std::move(pending_.front());
      pending_.pop_front();
      oldest.done.get();
      oldest.reading.replay(report);
      if (!oldest.reading.frame) return done;
    }
    return done + upstream().skip(count - done, report);
  }

 private:
  struct Pending {
    Reading reading;
    std::future<void> done;
  };

  void read(Reading& reading) {
    if (ended_) return;
    reading = Reading::next(upstream());
    ended_ = !reading.frame;
  }

  Overlap overlap_;
  size_t window_;
  Place place_;
  bool thumbnails_ = false;
  bool ended_ = false;
  std::deque<Pending> pending_;
  // The pool is declared last, so that its threads stop before the other members are destroyed.
  ThreadPool workers_;
};

}  // namespace

std::unique_ptr<Source> read_ahead(std::unique_ptr<Source> source, Overlap overlap, size_t frames,
                                   Place place) {
  return std::make_unique<ReadAhead>(std::move(source), overlap, frames, place);
}

}  // namespace lockstep::video
