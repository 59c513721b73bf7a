#include "video/match/evidence.h"

#include <cmath>

namespace lockstep::video {
namespace {

// An encoder that lacks bits shows changes late, by up to this many frames. It never shows them early.
constexpr int64_t kLongestLag = 8;

// Accumulates how well a stretch's own pairing and a rival pairing fit the same distorted frames. A frame's
// "lead" is the amount by which its own cosine exceeds the rival's. Each by_ function turns the sums into a
// measure of evidence, on the scale of kOverwhelmingEvidence.
class EvidenceSums {
 public:
  void add(const Fit& own, const Fit& rival) {
    // This is added to both distances, so that the ratio of two tiny ones stays near 1.
    constexpr double kDistanceNoise = 2e-4;
    own_distance_ += own.distance + kDistanceNoise;
    rival_distance_ += rival.distance + kDistanceNoise;

    // A frame counts as half repeated if it changes by this share of the reference's change.
    constexpr double kRepeatShare = 0.1;
    const double lead = own.cosine() - rival.cosine();
    ++frames_;
    own_cosines_ += own.cosine();
    leads_ += lead;
    squared_leads_ += lead * lead;

    // Repeated frames, and the jump that follows them, look like a small shift. They therefore get less
    // weight, and count against a shift.
    const double least_expected = kRepeatShare * std::min(own.reference_change, rival.reference_change);
    const double total = own.distorted_change + least_expected + kStillEnergy;
    const double moving = own.distorted_change / total;
    const double weight = moving * (1 - last_repeat_) * (1 - last_repeat_);
    last_repeat_ = least_expected / total;
    repeated_frames_ += last_repeat_;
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
    constexpr double kAllowanceWithLag = 0.8;
    constexpr double kAllowanceWithoutLag = 0.25;
    // The allowance for noise is 1 for this many moving frames, and falls as there are more.
    constexpr double kNoisyFrames = 15;
    // A misfit is this minus the mean cosine. It exceeds 1 so that a perfect fit can still be divided by.
    constexpr double kMisfitOffset = 1.05;
    // A repeated frame enters the mean cosine as a zero with this weight.
    constexpr double kRepeatWeight = 0.5;
    // The pictures' ratio counts for no more than this power of the changes' ratio.
    constexpr int kMostPicturePower = 8;
    const double lag_allowance = may_be_lag ? kAllowanceWithLag : kAllowanceWithoutLag;
    const double noise_allowance = kNoisyFrames / weights_;
    const auto misfit = [&](double cosines) {
      return kMisfitOffset - cosines / (weights_ + kRepeatWeight * repeated_frames_);
    };
    const double change_ratio = misfit(weighted_rival_cosines_) / misfit(weighted_own_cosines_);
    const double combined =
        change_ratio * std::min(picture_ratio(), std::pow(change_ratio, kMostPicturePower));
    return (combined - 1) / (lag_allowance + noise_allowance);
  }

  // Measures evidence by the total lead of the moving frames. To prove a shift, that must reach a fixed
  // amount plus an amount for each frame.
  double by_lead() const {
    constexpr double kLeadPerFrame = 0.1;
    constexpr double kFixedLead = 3;
    return moving_leads_ / (kLeadPerFrame * moving_frames_ + kFixedLead);
  }

  // Measures evidence by how consistently the stretch's cosines exceed the rival's, in standard errors. Grain
  // and a poor encode make every cosine small, but leave that consistency intact. The best of a hundred wrong
  // shifts reaches 2 by chance.
  double by_steadiness(bool may_be_lag) const {
    constexpr double kLeastMeanLead = 0.05;
    constexpr double kErrorsByChance = 2;
    // This many standard errors beyond chance prove a shift, unless an encoder's lag could explain it.
    constexpr double kProvingErrors = 2.5;
    if (leads_ < kLeastMeanLead * frames_) return 0;
    const double surplus = leads_ / std::sqrt(squared_leads_) - kErrorsByChance;
    if (!may_be_lag) return surplus / kProvingErrors;

    // A lagging encode still shows part of each change on time, so the rival must explain little. Even then,
    // the result stays below what proves a shift.
    constexpr double kLeastLeadShare = 0.6;
    constexpr double kLeastPictureRatio = 1.07;
    constexpr double kProvingErrorsWithLag = 5;
    constexpr double kMostEvidenceWithLag = 0.9 * kOverwhelmingEvidence;
    const bool rival_explains_little =
        leads_ > kLeastLeadShare * own_cosines_ && picture_ratio() > kLeastPictureRatio;
    return rival_explains_little ? std::min(surplus / kProvingErrorsWithLag, kMostEvidenceWithLag) : 0;
  }

 private:
  double own_distance_ = 0;
  double rival_distance_ = 0;
  double frames_ = 0;
  double own_cosines_ = 0;
  double leads_ = 0;
  double squared_leads_ = 0;
  double last_repeat_ = 0;
  double repeated_frames_ = 0;
  // This starts just above zero, since it is a divisor even where nothing moves.
  double weights_ = 1e-9;
  double weighted_own_cosines_ = 0;
  double weighted_rival_cosines_ = 0;
  double moving_frames_ = 0;
  double moving_leads_ = 0;
};

}  // namespace

double evidence_for(const Index& reference, const Index& distorted, const Stretch& stretch,
                    const Stretch& rival) {
  EvidenceSums sums;
  bool all_ahead = true;
  bool all_far_behind = true;
  for (int64_t i = 0; i < stretch.size(); ++i) {
    const int64_t frame = stretch.references[i];
    const int64_t rival_frame = rival.references[i];
    const int64_t step = i > 0 ? frame - stretch.references[i - 1] : 1;
    const Step shown = distorted.step(stretch.first + i);
    sums.add(Fit::of(reference.step(frame, step), shown), Fit::of(reference.step(rival_frame, step), shown));
    all_ahead &= frame > rival_frame;
    all_far_behind &= frame < rival_frame - kLongestLag;
  }
  if (sums.picture_ratio() <= 1) return 0;
  const bool may_be_lag = !all_ahead && !all_far_behind;
  return std::max(
      {sums.by_ratios(may_be_lag), sums.by_steadiness(may_be_lag), may_be_lag ? 0 : sums.by_lead()});
}

}  // namespace lockstep::video
