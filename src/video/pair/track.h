// A source with a view of its coming frames.
#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <span>
#include <utility>

#include "video/read/reading.h"

namespace lockstep::video {

class Track {
 public:
  // The sink must outlive it.
  Track(std::unique_ptr<Source> source, const WarningSink& report)
      : source_(std::move(source)), report_(report) {}

  Source& source() const { return *source_; }
  const SourceInfo& info() const { return source_->info(); }
  const std::string& path() const { return info().path; }

  // The frames taken or skipped so far.
  uint64_t position() const { return position_; }

  // The last frame taken.
  const std::optional<Frame>& last() const { return last_; }

  // Set once a peek has met it. It is fatal only if the other video goes on.
  const std::optional<Error>& damage() const { return damage_; }

  void prefetch() {
    if (ahead_.empty() && !ended_) source_->prefetch();
  }

  // Null beyond the end, or beyond damage.
  const Frame* peek(size_t distance = 0) {
    while (ahead_.size() <= distance && !ended_) {
      Reading reading = Reading::next(*source_);
      reading.tell(report_);
      damage_ = reading.damage;
      ended_ = !reading.frame;
      if (reading.frame) ahead_.push_back(std::move(*reading.frame));
    }
    return distance < ahead_.size() ? &ahead_[distance] : nullptr;
  }

  // Only after a peek has found one.
  const Frame& take() {
    last_ = std::move(ahead_.front());
    ahead_.pop_front();
    ++position_;
    return *last_;
  }

  // False if there are fewer.
  bool skip(uint64_t count) {
    const uint64_t goal = position_ + count;
    while (position_ < goal && !ahead_.empty()) take();
    if (position_ < goal && !ended_) position_ += source_->skip(goal - position_, report_);
    last_.reset();
    return position_ == goal;
  }

 private:
  std::unique_ptr<Source> source_;
  const WarningSink& report_;
  std::deque<Frame> ahead_;
  std::optional<Frame> last_;
  std::optional<Error> damage_;
  uint64_t position_ = 0;
  bool ended_ = false;
};

}  // namespace lockstep::video
