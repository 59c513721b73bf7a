#include "video/read/pipe_buffer.h"

#include <algorithm>

#include "core/fail.h"
#include "video/read/messages.h"

namespace lockstep::video {

class PipeBuffer::Cursor final : public Source {
 public:
  explicit Cursor(std::shared_ptr<PipeBuffer> buffer) : buffer_(std::move(buffer)) {}

  const SourceInfo& info() const override { return buffer_->pipe_->info(); }

  // All planes are read whatever the destination needs, since a later reader may need them and a pipe's bytes
  // must be read anyway.
  void start(const Destination& destination) override {
    if (!std::exchange(buffer_->started_, true) || destination.device)
      buffer_->pipe_->start({.device = destination.device});
  }

  std::optional<Frame> next(const WarningSink& report) override {
    const Reading* reading = buffer_->find(position_);
    (reading != nullptr ? *reading : *buffer_->end_).replay(report);
    if (reading == nullptr) return std::nullopt;
    ++position_;
    return reading->frame;
  }

  uint64_t skip(uint64_t count, const WarningSink& report) override {
    const uint64_t start = std::exchange(position_, position_ + count);
    if (position_ <= buffer_->frames_read() || buffer_->find(position_ - 1) != nullptr) return count;
    position_ = buffer_->frames_read();
    buffer_->end_->replay(report);
    return position_ - start;
  }

 private:
  std::shared_ptr<PipeBuffer> buffer_;
  uint64_t position_ = 0;
};

PipeBuffer::PipeBuffer(std::unique_ptr<Source> pipe) : pipe_(std::move(pipe)) {}

std::unique_ptr<Source> PipeBuffer::open() { return std::make_unique<Cursor>(shared_from_this()); }

uint64_t PipeBuffer::frames_within(uint64_t bytes) const {
  const Format& format = pipe_->info().format;
  return bytes / PictureLayout(format, format.planes()).bytes;
}

uint64_t PipeBuffer::history() const {
  constexpr uint64_t kBytes = uint64_t{256} << 20;
  constexpr uint64_t kLeastFrames = 16;
  constexpr uint64_t kMostFrames = 64;
  return std::clamp(frames_within(kBytes), kLeastFrames, kMostFrames);
}

uint64_t PipeBuffer::window() const {
  constexpr uint64_t kBytes = uint64_t{1} << 30;
  constexpr uint64_t kLeastFrames = 32;
  constexpr uint64_t kMostFrames = 4096;
  return std::clamp(frames_within(kBytes), kLeastFrames, kMostFrames);
}

void PipeBuffer::release_before(uint64_t frame) {
  released_ = std::max(released_, frame);
  for (; first_ < released_ && !frames_.empty(); ++first_) frames_.pop_front();
}

bool PipeBuffer::discard_one() {
  if (end_ || first_ >= released_) return false;
  Reading reading = Reading::skip(*pipe_, 1);
  first_ += reading.skipped;
  if (reading.skipped == 0) end_ = std::move(reading);
  return !end_;
}

const Reading* PipeBuffer::find(uint64_t frame) {
  while (discard_one()) {
  }
  if (frame < first_) fail(kPipeRewound, frame, pipe_->info().path);
  while (frame >= frames_read() && !end_) {
    Reading reading = Reading::next(*pipe_);
    if (reading.frame) {
      frames_.push_back(std::move(reading));
    } else {
      end_ = std::move(reading);
    }
  }
  return frame < frames_read() ? &frames_[frame - first_] : nullptr;
}

}  // namespace lockstep::video
