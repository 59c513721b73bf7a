// Compares the times of two videos exactly.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "video/read/source_info.h"

namespace lockstep::video {

// In a unit of which both videos' ticks are whole multiples.
__extension__ using Instant = __int128;

class Clock {
 public:
  Clock(const Ratio& reference_base, const Ratio& distorted_base);

  Instant of_reference(int64_t ticks) const { return ticks * reference_tick_; }
  Instant of_distorted(int64_t ticks) const { return ticks * distorted_tick_; }
  double seconds(Instant time) const { return static_cast<double>(time) / static_cast<double>(second_); }

  // Whether two times differ by no more than a container's rounding, which may be to a millisecond.
  bool equal(Instant one, Instant other) const;

  // Whether they lie within half a frame. Exactly half, which rounding may tip either way, does not count.
  bool agree(Instant one, Instant other, Instant frame_duration) const;

  // Whether an end lies more than one frame after another.
  bool outlasts(Instant end, Instant other_end, Instant frame_duration) const;

 private:
  Instant reference_tick_;
  Instant distorted_tick_;
  Instant second_;
};

// The shorter of two frame durations, of which 0 or less is unknown.
Instant shorter(Instant one, Instant other);

inline std::span<const int64_t> after(std::span<const int64_t> times, size_t skip) {
  return times.subspan(std::min(skip, times.size()));
}

// What the packet times say about two videos, from the frames on at which pairing starts.
class Timelines {
 public:
  Timelines(const Clock& clock, std::span<const int64_t> reference, std::span<const int64_t> distorted);

  size_t reference_frames() const { return reference_.size(); }
  size_t distorted_frames() const { return distorted_.size(); }
  Instant reference_duration() const { return duration(reference_); }
  Instant distorted_duration() const { return duration(distorted_); }

  // Where the times of frames of one number first differ.
  struct Disagreement {
    size_t frame = 0;
    Instant reference = 0;
    Instant distorted = 0;
  };
  std::optional<Disagreement> first_disagreement() const;

  bool agree_in_order() const { return !first_disagreement(); }
  bool equal_durations() const;

  // The reference frame of each distorted one, if all have one at the very same time.
  std::optional<std::vector<size_t>> exact_matches() const;

 private:
  static Instant last_interval(std::span<const Instant> times);
  static Instant duration(std::span<const Instant> times);

  Clock clock_;
  std::vector<Instant> reference_;
  std::vector<Instant> distorted_;
};

}  // namespace lockstep::video
