#include "video/match/timing.h"

#include <algorithm>

namespace lockstep::video {
namespace {

constexpr int kRoundingsPerSecond = 1000;

Instant apart(Instant one, Instant other) { return one > other ? one - other : other - one; }

Instant interval_around(std::span<const Instant> times, size_t frame) {
  return shorter(frame > 0 ? times[frame] - times[frame - 1] : 0,
                 frame + 1 < times.size() ? times[frame + 1] - times[frame] : 0);
}

}  // namespace

Clock::Clock(const Ratio& reference_base, const Ratio& distorted_base)
    : reference_tick_(Instant{reference_base.numerator} * distorted_base.denominator),
      distorted_tick_(Instant{distorted_base.numerator} * reference_base.denominator),
      second_(Instant{reference_base.denominator} * distorted_base.denominator) {}

bool Clock::equal(Instant one, Instant other) const {
  return apart(one, other) <= second_ / kRoundingsPerSecond;
}

bool Clock::agree(Instant one, Instant other, Instant frame_duration) const {
  return equal(one, other) || 2 * (apart(one, other) + second_ / kRoundingsPerSecond) < frame_duration;
}

// Each end is made of several rounded times.
bool Clock::outlasts(Instant end, Instant other_end, Instant frame_duration) const {
  return end - other_end - frame_duration > 3 * second_ / kRoundingsPerSecond;
}

Instant shorter(Instant one, Instant other) { return one > 0 && (other <= 0 || one < other) ? one : other; }

Timelines::Timelines(const Clock& clock, std::span<const int64_t> reference,
                     std::span<const int64_t> distorted)
    : clock_(clock) {
  for (const int64_t ticks : reference) reference_.push_back(clock.of_reference(ticks - reference.front()));
  for (const int64_t ticks : distorted) distorted_.push_back(clock.of_distorted(ticks - distorted.front()));
}

std::optional<Timelines::Disagreement> Timelines::first_disagreement() const {
  for (size_t frame = 0; frame < std::min(reference_.size(), distorted_.size()); ++frame) {
    const Instant duration = shorter(interval_around(reference_, frame), interval_around(distorted_, frame));
    if (!clock_.agree(reference_[frame], distorted_[frame], duration))
      return Disagreement{frame, reference_[frame], distorted_[frame]};
  }
  return std::nullopt;
}

bool Timelines::equal_durations() const {
  const Instant frame = std::max(last_interval(reference_), last_interval(distorted_));
  return !clock_.outlasts(reference_duration(), distorted_duration(), frame) &&
         !clock_.outlasts(distorted_duration(), reference_duration(), frame);
}

std::optional<std::vector<size_t>> Timelines::exact_matches() const {
  std::vector<size_t> matches;
  size_t frame = 0;
  for (const Instant time : distorted_) {
    while (frame < reference_.size() && !clock_.equal(reference_[frame], time)) ++frame;
    if (frame == reference_.size()) return std::nullopt;
    matches.push_back(frame);
  }
  return matches;
}

Instant Timelines::last_interval(std::span<const Instant> times) {
  return times.empty() ? 0 : interval_around(times, times.size() - 1);
}

Instant Timelines::duration(std::span<const Instant> times) {
  return times.empty() ? 0 : times.back() + last_interval(times);
}

}  // namespace lockstep::video
