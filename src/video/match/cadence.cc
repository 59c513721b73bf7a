#include "video/match/cadence.h"

#include <cmath>
#include <numeric>
#include <optional>
#include <ranges>
#include <span>
#include <utility>

#include "video/read/source_info.h"

namespace lockstep::video {
namespace {

// Returns where each distorted frame's time lies among the reference's frames: 2.5 is halfway from the third
// to the fourth. Beyond its end, the reference is taken to go on at its usual rate.
std::vector<double> places_in_time(const Index& reference, const Index& distorted) {
  constexpr double kLeastPeriod = 1e-3;
  const double period =
      reference.period() > 0 ? reference.period() : std::max(distorted.period(), kLeastPeriod);
  const auto time_of = [&](int64_t frame) { return reference.seconds(frame) - reference.seconds(0); };
  std::vector<double> places;
  int64_t frame = 0;
  for (int64_t i = 0; i < distorted.size(); ++i) {
    const double time = distorted.seconds(i) - distorted.seconds(0);
    while (frame + 1 < reference.size() && time_of(frame + 1) <= time) ++frame;
    const double interval = frame + 1 < reference.size() ? time_of(frame + 1) - time_of(frame) : period;
    const double place = static_cast<double>(frame) + (interval > 0 ? (time - time_of(frame)) / interval : 0);
    // A damaged timestamp must not overflow a frame number.
    constexpr double kFarthest = 1e9;
    places.push_back(std::clamp(place, places.empty() ? 0 : places.back(), kFarthest));
  }
  return places;
}

// True if longer steps recur at regular intervals from start to end, as when every fifth frame is dropped.
bool has_steady_gaps(const std::vector<double>& steps, double usual) {
  constexpr size_t kLeastGaps = 3;
  std::vector<int64_t> spacings;
  int64_t last = -1;
  for (int64_t i = 0; i < std::ssize(steps); ++i) {
    if (steps[i] > usual) spacings.push_back(i - std::exchange(last, i));
  }
  if (spacings.size() < kLeastGaps) return false;
  const auto [least, most] = std::ranges::minmax(std::span(spacings).subspan(1));
  return most - least <= 1 && std::max(spacings.front(), std::ssize(steps) - last) <= most + 1;
}

// Returns the mean step, ignoring gaps and bursts. A median alone would be biased by rounded timestamps.
double usual_step(const std::vector<double>& places) {
  if (places.size() < 2) return 1;
  std::vector<double> steps(places.size());
  std::adjacent_difference(places.begin(), places.end(), steps.begin());
  steps.erase(steps.begin());
  const std::vector<double> in_order = steps;
  std::ranges::sort(steps);
  // One or two very long steps are gaps, and say nothing about the rate.
  constexpr size_t kLeastSteps = 3;
  constexpr double kSpread = 2.5;
  const double median = steps[(steps.size() - 1) / 2];
  if (median <= 0 || (steps.size() < kLeastSteps && median > kSpread)) return 1;
  const auto first = std::ranges::lower_bound(steps, median / kSpread);
  constexpr double kLongestUsualStep = 1.6;
  const double usual = median * kLongestUsualStep;
  const auto end =
      std::ranges::upper_bound(steps, has_steady_gaps(in_order, usual) ? median * kSpread : usual);
  return std::accumulate(first, end, 0.0) / static_cast<double>(end - first);
}

Cadence cadence_at(const std::vector<double>& places) {
  constexpr double kSameRate = 0.02;
  // Some containers round times to a millisecond, so this fraction of a frame is tolerated.
  constexpr double kRounding = 0.07;
  constexpr double kMostStride = 64;
  // A frame that lies further than this from a reference frame's time falls between two of them.
  constexpr double kOffBeat = 4 * kRounding;
  // A cadence is approximate if more than one frame in this many does so.
  constexpr int kFramesPerOffBeat = 10;
  // Adding this rounds to the nearest frame, and a tie to the earlier one.
  constexpr double kJustUnderHalf = 0.49;
  const double ratio = usual_step(places);

  // Where rates are equal on the whole but one varies, frames fall between the reference's.
  const auto off_beat = std::ranges::count_if(
      places, [&](double place) { return std::abs(place - std::round(place)) > kOffBeat; });
  Cadence cadence{
      .stride = static_cast<int>(std::clamp(std::ceil(ratio - kSameRate), 1.0, kMostStride)),
      .approximate = std::abs(ratio - 1) > kSameRate || off_beat > std::ssize(places) / kFramesPerOffBeat};
  for (size_t i = 0; i < places.size(); ++i) {
    // FFmpeg's fps filter, the commonest converter, keeps the last frame that rounds to the new one's time.
    const double span = i + 1 < places.size() ? std::min(places[i + 1] - places[i], 2 * ratio) : ratio;
    const double place = cadence.approximate ? std::ceil(places[i] + span / 2 - kRounding) - 1
                                             : std::floor(places[i] + kJustUnderHalf);
    cadence.frames.push_back(std::max(static_cast<int64_t>(place), i > 0 ? cadence.frames.back() : 0));
  }
  return cadence;
}

// Returns the usual frame rate, a multiple of a half or its NTSC twin, that gives all times of the video.
std::optional<double> exact_rate(const Index& video) {
  const double duration = video.seconds(video.size() - 1) - video.seconds(0);
  if (!(duration > 0)) return std::nullopt;
  constexpr double kNtscSlowing = 1.001;
  for (const double slowing : {1.0, kNtscSlowing}) {
    const double rate =
        std::round(2 * slowing * static_cast<double>(video.size() - 1) / duration) / 2 / slowing;
    const auto is_on_time = [&](int64_t frame) {
      return std::abs(video.seconds(frame) - video.seconds(0) - static_cast<double>(frame) / rate) <=
             kTimeRounding;
    };
    if (rate > 0 && std::ranges::all_of(std::views::iota(int64_t{0}, video.size()), is_on_time)) return rate;
  }
  return std::nullopt;
}

// At half the rate, every second frame of the reference lies just between two new ones. If FFmpeg's fps
// filter has read times that were rounded to a millisecond, as Matroska's are, their rounding has decided
// where each of those went. This returns the frames that the filter then keeps.
std::vector<int64_t> kept_by_stored_times(const Index& reference, int64_t count, double rate) {
  constexpr double kTie = 1e-6;
  std::vector<int64_t> frames;
  for (int64_t i = 0, frame = 0; i < count; ++i) {
    const double end = (static_cast<double>(i) + 0.5) / rate - kTie;
    while (reference.contains(frame + 1) && reference.seconds(frame + 1) - reference.seconds(0) < end)
      ++frame;
    frames.push_back(frame);
  }
  return frames;
}

}  // namespace

Cadence cadence_by_order(const Index& distorted) {
  Cadence cadence{std::vector<int64_t>(distorted.size())};
  std::iota(cadence.frames.begin(), cadence.frames.end(), 0);
  return cadence;
}

Cadence cadence_by_time(const Index& reference, const Index& distorted) {
  Cadence cadence = cadence_at(places_in_time(reference, distorted));
  const std::optional<double> rate = cadence.approximate ? exact_rate(distorted) : std::nullopt;
  if (!rate) return cadence;

  // The converter may as well have read exact times, so the pictures of the whole clip vote on the two rules.
  const std::vector<int64_t> others = kept_by_stored_times(reference, distorted.size(), *rate);
  std::vector<int64_t> frames = cadence.frames;
  double gain = 0;
  for (int64_t i = 0; i < distorted.size(); ++i) {
    if (others[i] == frames[i] || !reference.contains(frames[i])) continue;
    gain += distance(distorted[i], reference[frames[i]]) - distance(distorted[i], reference[others[i]]);
    frames[i] = others[i];
  }
  if (gain <= 0) return cadence;
  cadence.frames = std::move(frames);
  for (int64_t i = 1; i < distorted.size(); ++i) cadence.uneven |= cadence.step_to(i) == cadence.stride + 1;
  return cadence;
}

Cadence cadence_by_lengths(const Index& reference, const Index& distorted) {
  std::vector<double> places(distorted.size());
  for (int64_t i = 0; i < distorted.size(); ++i)
    places[i] = static_cast<double>(i * reference.size()) / static_cast<double>(distorted.size());
  return cadence_at(places);
}

std::vector<int64_t> nearest_in_time(const Index& reference, const Index& distorted) {
  // A frame within this fraction of a period of a reference frame takes that one. Otherwise the pictures
  // decide.
  constexpr double kOnTime = 0.2;
  const std::vector<double> places = places_in_time(reference, distorted);
  std::vector<int64_t> frames;
  int64_t least = 0;
  for (int64_t i = 0; i < distorted.size(); ++i) {
    const auto earlier = static_cast<int64_t>(places[i]);
    const double part = places[i] - static_cast<double>(earlier);
    bool takes_later = part > 1 - kOnTime;
    if (part > kOnTime && !takes_later) {
      takes_later = reference.contains(earlier + 1) && distance(distorted[i], reference[earlier + 1]) <
                                                           distance(distorted[i], reference[earlier]);
    }
    least = std::max(least, earlier + (takes_later ? 1 : 0));
    frames.push_back(reference.contains(least) ? least : -1);
  }
  return frames;
}

}  // namespace lockstep::video
