#include "video/match/time_check.h"

#include <cmath>
#include <utility>
#include <vector>

namespace lockstep::video {
namespace {

constexpr size_t kWindow = 32;
constexpr uint64_t kJudgeEvery = 16;

}  // namespace

Fit TimeCheck::add(const Thumbnail& reference_thumbnail, const Thumbnail& distorted_thumbnail) {
  const Signature reference(reference_thumbnail);
  const Signature distorted(distorted_thumbnail);
  if (window_.empty()) {
    last_reference_ = reference;
    last_distorted_ = distorted;
  } else {
    window_.back().ahead = distance(reference, *last_distorted_);
  }
  const Fit fit = Fit::of({reference, *last_reference_}, {distorted, *last_distorted_});
  window_.push_back({.fit = fit, .behind = distance(*last_reference_, distorted), .ahead = fit.distance});
  if (window_.size() > kWindow) window_.pop_front();
  last_reference_ = reference;
  last_distorted_ = distorted;

  // The first evaluation comes early, since only a few large frames from a pipe can be buffered.
  doubts_ = false;
  ++pairs_;
  if (pairs_ % kJudgeEvery == 0 || pairs_ == kJudgeEvery / 2) judge();
  return fit;
}

void TimeCheck::finish() {
  if (!window_.empty()) judge();
}

void TimeCheck::judge() {
  constexpr double kNoise = 1e-4;
  constexpr double kMostUnexplained = 0.8;
  // An encoder that lacks bits lags behind its source but hardly ever leads it, so lag is tolerated more.
  constexpr double kMostLag = 1.15;
  constexpr double kMostLead = 1.02;
  constexpr double kProvingRatio = 1.5;
  constexpr double kProvingCosine = 0.5;

  const auto mean = [&](auto value_of) {
    double sum = 0;
    for (const Pair& pair : window_) sum += value_of(pair);
    return sum / static_cast<double>(window_.size());
  };
  const double apart = mean([](const Pair& pair) { return pair.fit.distance; }) + kNoise;
  const double behind = mean([](const Pair& pair) { return pair.behind; }) + kNoise;
  const double ahead = mean([](const Pair& pair) { return pair.ahead; }) + kNoise;
  const double change = mean([](const Pair& pair) { return pair.fit.distorted_change; });
  const double shared = mean([](const Pair& pair) { return pair.fit.shared_change; });

  // At a far shift, the distorted video changes where the reference does not.
  const bool unexplained = change - shared > kMostUnexplained * (change + 2 * kNoise);
  // Where little moves, noise hides unexplained change, but the directions of the changes still disagree.
  constexpr double kLeastCosine = 0.06;
  constexpr double kLeastMovingShare = 0.5;
  const double cosine = mean([](const Pair& pair) { return pair.fit.cosine(); });
  const double moving = mean([](const Pair& pair) { return pair.fit.both_move() ? 1 : 0; });
  const bool disagree =
      window_.size() >= kJudgeEvery && moving > kLeastMovingShare && cosine < kLeastCosine * moving;
  doubts_ = unexplained || disagree || apart > kMostLag * behind || apart > kMostLead * ahead ||
            apart > kAlikeDistance || has_lost_agreement();
  if (!doubts_ && std::min(behind, ahead) > kProvingRatio * apart && cosine > kProvingCosine) {
    proved_at_ = pairs_ - window_.size() / 2;
  }
}

// True if the two videos' changes agreed in the first half of the window and no longer do. A shift ends even
// a slight agreement at once.
bool TimeCheck::has_lost_agreement() const {
  constexpr double kAgreement = 0.15;
  constexpr double kFraction = 0.2;
  if (window_.size() < kWindow) return false;
  const auto mean_fit = [&](size_t first) {
    std::pair<double, Fit> mean;
    for (size_t i = first; i < first + kJudgeEvery; ++i) {
      mean.first += window_[i].fit.cosine() / kJudgeEvery;
      mean.second.distorted_change += window_[i].fit.distorted_change;
      mean.second.reference_change += window_[i].fit.reference_change;
    }
    return mean;
  };
  const auto [earlier_cosine, earlier] = mean_fit(0);
  const auto [later_cosine, later] = mean_fit(kWindow - kJudgeEvery);
  const bool both_move_on = 2 * later.reference_change > earlier.reference_change &&
                            2 * later.distorted_change > earlier.distorted_change;
  return both_move_on && earlier_cosine > kAgreement && later_cosine < kFraction * earlier_cosine;
}

bool TimeCheck::doubts_end() const {
  constexpr double kJump = 4;
  constexpr double kNoise = 5e-4;
  if (window_.empty()) return false;
  const double last = window_.back().fit.distance;
  if (window_.size() < kJudgeEvery / 2) return last > kJump * kNoise;

  // The smallest distances are those from before any shift, so they serve as the baseline.
  std::vector<double> distances;
  distances.reserve(window_.size());
  for (const Pair& pair : window_) distances.push_back(pair.fit.distance);
  std::ranges::sort(distances);
  constexpr size_t kOctiles = 8;
  return last > kJump * distances[distances.size() / kOctiles] + kNoise;
}

std::optional<uint64_t> TimeCheck::pairs_since_proof() const {
  return proved_at_ ? std::optional(pairs_ - *proved_at_) : std::nullopt;
}

bool ClockCheck::agrees(double reference_seconds, double distorted_seconds) {
  constexpr double kRounding = 1.001e-3;  // Some containers round times to a millisecond.
  const double reference_interval = reference_seconds - std::exchange(last_reference_, reference_seconds);
  const double distorted_interval = distorted_seconds - std::exchange(last_distorted_, distorted_seconds);
  if (!offset_) offset_ = distorted_seconds - reference_seconds;
  const double apart = std::abs(distorted_seconds - reference_seconds - *offset_);
  return apart <= kRounding || 2 * (apart + kRounding) < std::min(reference_interval, distorted_interval);
}

}  // namespace lockstep::video
