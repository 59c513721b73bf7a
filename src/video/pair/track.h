// A source whose frames are asked for by number, in rising order.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <utility>

#include "video/read/reading.h"

namespace lockstep::video {

// How far a track has come.
class TrackProgress {
 public:
  // The frames that have been read or skipped. Once it has ended, that is all of them.
  uint64_t position() const { return position_; }
  bool ended() const { return ended_; }

  // Set if it has ended at a damaged frame. That is fatal only if the frame is needed.
  const std::optional<Error>& damage() const { return damage_; }

 private:
  friend class Track;

  std::optional<Error> damage_;
  uint64_t position_ = 0;
  bool ended_ = false;
};

class Track : public TrackProgress {
 public:
  Track(std::unique_ptr<Source> source, WarningSink report)
      : source_(std::move(source)), report_(std::move(report)) {}

  const SourceInfo& info() const { return source_->info(); }

  // Says that the frame will be asked for soon.
  void prefetch(uint64_t frame) {
    if (frame == position_ && !ended_) source_->prefetch();
  }

  // Makes that frame the next to be read, unless it has been read.
  void skip_to(uint64_t frame) {
    if (frame <= position_ || ended_) return;
    const Reading reading = Reading::skip(*source_, frame - position_);
    current_.reset();
    position_ += reading.skipped;
    take_note(reading, position_ < frame);
  }

  // Null beyond the end or damage. It is valid until a later one is asked for.
  const Frame* at(uint64_t frame) {
    skip_to(frame);
    if (frame == position_ && !ended_) {
      Reading reading = Reading::next(*source_);
      take_note(reading, !reading.frame);
      if (!ended_) {
        current_ = std::move(reading.frame);
        ++position_;
      }
    }
    return frame + 1 == position_ && current_ ? &*current_ : nullptr;
  }

 private:
  void take_note(const Reading& reading, bool ended) {
    ended_ = ended;
    damage_ = reading.damage;
    reading.tell(report_);
  }

  std::unique_ptr<Source> source_;
  WarningSink report_;
  std::optional<Frame> current_;
};

}  // namespace lockstep::video
