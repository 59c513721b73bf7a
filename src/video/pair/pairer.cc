#include "video/pair/pairer.h"

#include <algorithm>
#include <cstdlib>
#include <limits>

#include "core/fail.h"
#include "video/match/alignment.h"
#include "video/read/messages.h"

namespace lockstep::video {
namespace {

std::string frames_text(uint64_t count) { return fmt::format("{} frame{}", count, count == 1 ? "" : "s"); }

}  // namespace

std::optional<Clock> clock_for(const SourceInfo& reference, const SourceInfo& distorted,
                               const InputSettings& settings) {
  const bool any_decoded = reference.kind == Kind::kDecoded || distorted.kind == Kind::kDecoded;
  if (settings.pairing == Pairing::kOrder || (settings.pairing == Pairing::kAuto && !any_decoded))
    return std::nullopt;
  if (reference.time_base && distorted.time_base) return Clock(*reference.time_base, *distorted.time_base);
  if (settings.pairing == Pairing::kAuto) return std::nullopt;
  fail(kNoTimes, (reference.time_base ? distorted : reference).path);
}

void fail_without_frames(const Track& track, uint32_t skip) {
  if (track.position() == 0) fail(kNoFrames, track.path());
  fail(kAllSkipped, track.path(), track.position(), skip);
}

Pairer::Pairer(std::unique_ptr<Source> reference, std::unique_ptr<Source> distorted,
               const InputSettings& settings, const WarningSink& report)
    : settings_(settings),
      report_(report),
      reference_(std::move(reference), report),
      distorted_(std::move(distorted), report),
      clock_(clock_for(reference_.info(), distorted_.info(), settings)),
      by_time_(settings.pairing == Pairing::kTime),
      watching_(!settings.align) {}

bool Pairer::jump(uint32_t pairs) {
  if (clock_) {  // times are not compared from here on, so what they would show is said now
    const Timelines all = timelines();
    const std::optional<Timelines::Disagreement> times = all.first_disagreement();
    if (times && (settings_.max_pairs == 0 || times->frame < settings_.max_pairs))
      accept_retiming(*times, all.reference_frames());
  }
  clock_.reset();
  watched_.clear();
  pairs_ += pairs;
  const bool reached = reference_.skip(pairs);
  return distorted_.skip(pairs) && reached;
}

Pairer::Step Pairer::advance() {
  if (settings_.max_pairs > 0 && pairs_ >= settings_.max_pairs) return finish();
  if (settings_.pause_at > 0 && pairs_ >= settings_.pause_at) {
    while (!watched_.empty()) watch_alignment();
    return Step::kEnd;
  }
  reference_.prefetch();
  distorted_.prefetch();
  if (reference_.last() && by_time_) return advance_by_time();
  return advance_by_order();
}

Pairer::Step Pairer::advance_by_order() {
  const Frame* reference = reference_.peek();
  const Frame* distorted = distorted_.peek();
  if (reference == nullptr || distorted == nullptr) {
    const bool reference_ended = reference == nullptr && !reference_.damage();
    const bool distorted_ended = distorted == nullptr && !distorted_.damage();
    if (!reference_ended && !distorted_ended)
      throw Error(*(reference == nullptr ? reference_ : distorted_).damage());
    end(reference_ended ? reference_ : distorted_, reference_ended ? distorted_ : reference_);
    return finish();
  }
  if (pairs_ > 0 && clock_ && !times_agree()) choose_rule();
  if (pairs_ > 0 && by_time_) return advance_by_time();
  const uint64_t shifted = shifted_;
  if (settings_.align) align();
  take(reference_, reference_times_);
  take(distorted_, distorted_times_);
  if (pairs_ == 0 || shifted_ > shifted) {
    reference_times_.origin = reference_.last()->time;
    distorted_times_.origin = distorted_.last()->time;
  }
  const bool rates_differ =
      pairs_ == 0 && clock_ && reference_.peek() != nullptr && distorted_.peek() != nullptr && !times_agree();
  return rates_differ ? pair_within_span(0) : pair_with(*reference_.last(), reference_.position() - 1);
}

// The last reference frame taken is the latest that is not after the distorted one.
Pairer::Step Pairer::advance_by_time() {
  const Frame* distorted = distorted_.peek();
  if (distorted == nullptr) return finish_by_time();
  if (distorted->time < distorted_.last()->time) {
    fail(kTimeGoesBack, distorted_.path(), distorted_.position());
  }
  const Instant time = distorted_time(*distorted);
  const Frame* later = reference_.peek();
  if (later != nullptr && reference_time(*later) <= time) {
    take(reference_, reference_times_);
    return Step::kBusy;
  }
  const Frame& earlier = *reference_.last();
  const Instant distorted_duration = clock_->of_distorted(shortest_interval(distorted_));
  const Instant reference_duration =
      clock_->of_reference(later != nullptr ? later->time - earlier.time : reference_times_.interval);
  const Instant duration = shorter(reference_duration, distorted_duration);

  const Frame* match = &earlier;
  const bool on_time = clock_->agree(reference_time(earlier), time, duration);
  if (!on_time && later != nullptr) {
    match = clock_->agree(reference_time(*later), time, duration)
                ? later
                : &closer_in_luma(*distorted, earlier, *later);
  } else if (!on_time && reference_.damage()) {
    throw Error(*reference_.damage());
  } else if (!on_time &&
             clock_->outlasts(time + distorted_duration, reference_time(earlier) + reference_duration,
                              std::max(reference_duration, distorted_duration))) {
    end(reference_, distorted_);
    return finish();
  }
  take(distorted_, distorted_times_);
  return pair_within_span(match == later ? 1 : 0);
}

// FFmpeg's fps filter lowers a rate by keeping a later frame than the one at the new frame's time. So those
// that the last distorted frame spans are compared with it too.
Pairer::Step Pairer::pair_within_span(size_t match) {
  const auto frame = [&](size_t ahead) {
    return ahead == 0 ? &*reference_.last() : reference_.peek(ahead - 1);
  };
  const Frame& distorted = *distorted_.last();
  const Frame* next = distorted_.peek();
  const Instant end = next != nullptr
                          ? distorted_time(*next)
                          : distorted_time(distorted) + clock_->of_distorted(distorted_times_.interval);

  size_t chosen = match;
  bool shows_later = false;
  for (size_t ahead = match + 1; ahead <= kAlignmentReach && frame(ahead) != nullptr; ++ahead) {
    const Frame& later = *frame(ahead);
    if (reference_time(later) > end || clock_->equal(reference_time(later), end)) break;
    if (settings_.align && &closer_in_luma(distorted, *frame(chosen), later) == &later) chosen = ahead;
    shows_later |= far_better(distance(distorted.thumbnail, later.thumbnail),
                              distance(distorted.thumbnail, frame(match)->thumbnail));
  }
  if (watching_ && shows_later && ++showing_later_ == kAlignmentRun) {
    report_(diagnose(kShowsLaterFrames, distorted_.path(), reference_.path()));
    watching_ = false;
    watched_.clear();
  }
  return pair_with(*frame(chosen), reference_.position() - 1 + chosen);
}

Pairer::Step Pairer::finish_by_time() {
  if (distorted_.damage()) throw Error(*distorted_.damage());
  if (const Frame* later = reference_.peek()) {
    const Instant reference_duration = clock_->of_reference(later->time - reference_.last()->time);
    const Instant distorted_duration = clock_->of_distorted(distorted_times_.interval);
    if (!clock_->outlasts(reference_time(*later) + reference_duration,
                          distorted_time(*distorted_.last()) + distorted_duration,
                          std::max(reference_duration, distorted_duration))) {
      take(reference_, reference_times_);
      return Step::kBusy;
    }
  }
  end(distorted_, reference_);
  return finish();
}

Pairer::Step Pairer::pair_with(const Frame& reference, uint64_t number) {
  if (pairs_ == std::numeric_limits<uint32_t>::max()) fail("the videos pass the limit of {} frames", pairs_);
  if (pairs_++ > 0 && number == chosen_number_) ++repeats_;
  chosen_ = &reference;
  chosen_number_ = number;
  if (watching_) {
    watched_.push_back({reference.thumbnail, distorted_frame().thumbnail});
    if (watched_.size() == kAlignmentWindow) watch_alignment();
  }
  return Step::kPair;
}

Pairer::Step Pairer::finish() {
  while (!watched_.empty()) watch_alignment();
  const uint64_t passed = std::max(reference_.position(), chosen_number_ + 1) - settings_.skip_reference;
  const uint64_t skipped = passed - std::min<uint64_t>(passed, pairs_ - repeats_);
  if (by_time_ && skipped + repeats_ > 0) {
    report_(diagnose(kPairedByTime, distorted_.path(), frames_text(skipped), repeats_));
  }
  return Step::kEnd;
}

void Pairer::take(Track& track, Times& times) {
  if (track.last()) times.interval = track.peek()->time - track.last()->time;
  track.take();
}

Instant Pairer::reference_time(const Frame& frame) const {
  return clock_->of_reference(frame.time - reference_times_.origin);
}
Instant Pairer::distorted_time(const Frame& frame) const {
  return clock_->of_distorted(frame.time - distorted_times_.origin);
}

// Of the coming frame. The declared rate is never trusted.
int64_t Pairer::shortest_interval(Track& track) {
  const int64_t time = track.peek()->time;
  const Frame* following = track.peek(1);
  return static_cast<int64_t>(
      shorter(time - track.last()->time, following != nullptr ? following->time - time : 0));
}

bool Pairer::times_agree() {
  const Instant reference = reference_time(*reference_.peek());
  const Instant distorted = distorted_time(*distorted_.peek());
  return clock_->equal(reference, distorted) ||
         clock_->agree(reference, distorted,
                       shorter(clock_->of_reference(shortest_interval(reference_)),
                               clock_->of_distorted(shortest_interval(distorted_))));
}

Timelines Pairer::timelines() const {
  return {*clock_, after(reference_.source().packet_times(), settings_.skip_reference),
          after(distorted_.source().packet_times(), settings_.skip_distorted)};
}

std::string Pairer::describe(const Timelines::Disagreement& times) const {
  return fmt::format("frame {} is at {:.3f} s in \"{}\" and at {:.3f} s in \"{}\"", times.frame,
                     clock_->seconds(times.reference), reference_.path(), clock_->seconds(times.distorted),
                     distorted_.path());
}

void Pairer::accept_retiming(const Timelines::Disagreement& times, size_t frames) {
  report_(diagnose(kRetimed, describe(times), frames_text(frames)));
  clock_.reset();
}

void Pairer::choose_rule() {
  const Timelines::Disagreement times{pairs_, reference_time(*reference_.peek()),
                                      distorted_time(*distorted_.peek())};
  const std::string problem = describe(times);
  for (const Track* track : {&reference_, &distorted_}) {
    if (!track->info().seekable) fail(kTimesDifferInPipe, problem, track->path());
  }
  const Timelines timelines = this->timelines();
  if (timelines.reference_frames() == timelines.distorted_frames()) {
    accept_retiming(times, timelines.reference_frames());
  } else if (timelines.equal_durations()) {
    by_time_ = true;
  } else {
    fail(kTimesDiffer, problem, timelines.reference_frames(), timelines.distorted_frames(),
         clock_->seconds(timelines.reference_duration()), clock_->seconds(timelines.distorted_duration()));
  }
}

const Frame& Pairer::closer_in_luma(const Frame& distorted, const Frame& earlier, const Frame& later) {
  const Picture picture = downloader_.on_host(distorted.picture);
  return luma_distance(picture, downloader_.on_host(later.picture)) <
                 luma_distance(picture, downloader_.on_host(earlier.picture))
             ? later
             : earlier;
}

void Pairer::align() {
  std::vector<const Thumbnail*> reference;
  std::vector<const Thumbnail*> distorted;
  for (size_t i = 0; i < kAlignmentWindow; ++i) {
    if (const Frame* frame = reference_.peek(i)) reference.push_back(&frame->thumbnail);
    if (const Frame* frame = distorted_.peek(i)) distorted.push_back(&frame->thumbnail);
  }
  const int offset = find_offset(reference, distorted);
  if (offset == 0) return;
  Track& ahead = offset > 0 ? reference_ : distorted_;
  report_(diagnose(kAligned, pairs_, frames_text(std::abs(offset)), ahead.path(),
                   (offset > 0 ? distorted_ : reference_).path()));
  for (int i = 0; i < std::abs(offset); ++i) ahead.take();
  shifted_ += std::abs(offset);
}

// Judges the oldest watched pair.
void Pairer::watch_alignment() {
  std::array<const Thumbnail*, kAlignmentWindow> reference{};
  std::array<const Thumbnail*, kAlignmentWindow> distorted{};
  const size_t count = watched_.size();
  for (size_t i = 0; i < count; ++i) {
    reference.at(i) = &watched_[i].front();
    distorted.at(i) = &watched_[i].back();
  }
  const int offset = find_offset({reference.data(), count}, {distorted.data(), count});
  watched_.pop_front();
  if (offset == 0) return;
  watched_.clear();
  watching_ = false;
  const uint64_t size = std::abs(offset);
  report_(diagnose(kMisaligned, pairs_ - count, distorted_.path(), frames_text(size),
                   offset > 0 ? "ahead of" : "behind", reference_.path(), offset > 0 ? "ref" : "dist",
                   size + (offset > 0 ? settings_.skip_reference : settings_.skip_distorted)));
}

void Pairer::end(const Track& ended, Track& other) {
  if (pairs_ == 0) fail_without_frames(ended, ended.position());
  while (!watched_.empty()) watch_alignment();
  const bool goes_on = other.peek() != nullptr;
  if (!goes_on && !other.damage()) return;

  const bool decoded = ended.info().kind == Kind::kDecoded || other.info().kind == Kind::kDecoded;
  const bool left_by_shift =
      shifted_ > 0 && other.peek(std::min<uint64_t>(shifted_, kAlignmentWindow)) == nullptr;
  if (decoded && !settings_.shortest) {
    if (!goes_on) throw Error(*other.damage());
    if (!left_by_shift)
      fail(kLengthsDiffer, ended.path(), frames_text(ended.position()), other.path(), count_frames(other));
  }
  if (!goes_on) report_(diagnose(kDamageBeyondEnd, other.damage()->what()));
  if (!decoded && !left_by_shift) {
    report_(diagnose(kEndedEarly, ended.path(), other.path()));
  } else if (goes_on) {
    report_(diagnose(kCommonFramesScored, ended.path(), other.path(), pairs_));
  }
}

// Of a video that goes on.
std::string Pairer::count_frames(const Track& track) {
  const size_t packets = track.source().packet_times().size();
  return packets > track.position() ? std::to_string(packets) : fmt::format("more than {}", track.position());
}

}  // namespace lockstep::video
