#include "video/match/evidence.h"

#include <cmath>

namespace lockstep::video {
namespace {

// An encoder that lacks bits shows changes late, by up to this many frames. It never shows them early.
constexpr int64_t kLongestLag = 8;

class Tally {
 public:
  void add(const Fit& own, const Fit& rival) {
    constexpr double kDistanceNoise = 2e-4;
    own_distance_ += own.distance + kDistanceNoise;
    rival_distance_ += rival.distance + kDistanceNoise;

    const double lead = own.cosine() - rival.cosine();
    ++frames_;
    own_cosines_ += own.cosine();
    leads_ += lead;
    squared_leads_ += lead * lead;

    // Repeated frames, and the jump that follows them, look like a small shift. They therefore get less
    // weight, and count against a shift.
    const double least_expected = 0.1 * std::min(own.reference_change, rival.reference_change);
    const double total = own.distorted_change + least_expected + kStillEnergy;
    const double moving = own.distorted_change / total;
    const double weight = moving * (1 - last_held_) * (1 - last_held_);
    last_held_ = least_expected / total;
    held_frames_ += last_held_;
    weights_ += weight;
    weighted_own_cosines_ += weight * own.cosine();
    weighted_rival_cosines_ += weight * rival.cosine();
    moving_frames_ += moving;
    moving_leads_ += moving * lead;
  }

  double picture_ratio() const { return rival_distance_ / own_distance_; }

  // Measures evidence by the ratio of the two pairings' errors. Closer pictures alone prove nothing, so the
  // changes must fit better too. The divisor has one term for the lag of an encoder, which adds up in long
  // stretches, and one for the noise of short ones.
  double by_ratios(bool may_be_lag) const {
    const double lag_allowance = may_be_lag ? 0.8 : 0.25;
    const double noise_allowance = 15 / weights_;
    const auto misfit = [&](double cosines) { return 1.05 - cosines / (weights_ + 0.5 * held_frames_); };
    const double change_ratio = misfit(weighted_rival_cosines_) / misfit(weighted_own_cosines_);
    const double combined = change_ratio * std::min(picture_ratio(), std::pow(change_ratio, 8));
    return (combined - 1) / (lag_allowance + noise_allowance);
  }

  double by_lead() const { return moving_leads_ / (0.1 * moving_frames_ + 3); }

  // Measures evidence by how consistently the stretch's cosines exceed the rival's, in standard errors. Grain
  // and a poor encode make every cosine small, but leave that consistency intact. The best of a hundred wrong
  // shifts reaches 2 by chance.
  double by_steadiness(bool may_be_lag) const {
    constexpr double kLeastMeanLead = 0.05;
    constexpr double kErrorsByChance = 2;
    if (leads_ < kLeastMeanLead * frames_) return 0;
    const double surplus = leads_ / std::sqrt(squared_leads_) - kErrorsByChance;
    if (!may_be_lag) return surplus / 2.5;

    // A lagging encode still shows part of each change on time, so the rival must explain little. Even then,
    // the result stays below what proves a shift.
    const bool rival_explains_little = leads_ > 0.6 * own_cosines_ && picture_ratio() > 1.07;
    return rival_explains_little ? std::min(surplus / 5, 0.9 * kOverwhelmingEvidence) : 0;
  }

 private:
  double own_distance_ = 0;
  double rival_distance_ = 0;
  double frames_ = 0;
  double own_cosines_ = 0;
  double leads_ = 0;
  double squared_leads_ = 0;
  double last_held_ = 0;
  double held_frames_ = 0;
  double weights_ = 1e-9;
  double weighted_own_cosines_ = 0;
  double weighted_rival_cosines_ = 0;
  double moving_frames_ = 0;
  double moving_leads_ = 0;
};

}  // namespace

double evidence_for(const Index& reference, const Index& distorted, const Stretch& stretch,
                    const Stretch& rival) {
  Tally tally;
  bool all_ahead = true;
  bool all_far_behind = true;
  for (int64_t i = 0; i < stretch.size(); ++i) {
    const int64_t frame = stretch.references[i];
    const int64_t rival_frame = rival.references[i];
    const int64_t step = i > 0 ? frame - stretch.references[i - 1] : 1;
    const Step shown = distorted.step(stretch.first + i);
    tally.add(Fit::of(reference.step(frame, step), shown), Fit::of(reference.step(rival_frame, step), shown));
    all_ahead &= frame > rival_frame;
    all_far_behind &= frame < rival_frame - kLongestLag;
  }
  if (tally.picture_ratio() <= 1) return 0;
  const bool may_be_lag = !all_ahead && !all_far_behind;
  return std::max(
      {tally.by_ratios(may_be_lag), tally.by_steadiness(may_be_lag), may_be_lag ? 0 : tally.by_lead()});
}

}  // namespace lockstep::video
