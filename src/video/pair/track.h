// A track wraps a source so that its frames can be asked for by number, in rising order.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <utility>

#include "video/read/reading.h"

namespace lockstep::video {

// Says how far a track has been read.
class TrackProgress {
 public:
  // Returns how many frames have been read or skipped, which is the video's length once the track has ended.
  uint64_t position() const { return position_; }
  bool ended() const { return ended_; }

  // Returns the error if the track has ended at a damaged frame. The damage is fatal only if that frame is
  // needed.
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

  // Makes `frame` the next to be read, unless the track is already past it.
  void skip_to(uint64_t frame) {
    if (frame <= position_ || ended_) return;
    const Reading reading = Reading::skip(*source_, frame - position_);
    current_.reset();
    position_ += reading.skipped;
    take_note(reading, position_ < frame);
  }

  // Returns null beyond the end or beyond a damaged frame. The result is valid until a later frame is asked
  // for.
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
    reading.report_diagnostics(report_);
  }

  std::unique_ptr<Source> source_;
  WarningSink report_;
  std::optional<Frame> current_;
};

}  // namespace lockstep::video
