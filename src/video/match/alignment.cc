#include "video/match/alignment.h"

#include <cmath>
#include <cstdlib>

#include "video/match/evidence.h"

namespace lockstep::video {
namespace {

// A shift needs only this much evidence if other facts make it likely, or if another rendition has it.
constexpr double kLikely = 0.4;
constexpr double kHinted = 0.05;

// A shift with this much evidence is followed if shifts are expected, and gets a warning otherwise.
constexpr double kPossible = 0.18;

class Aligner {
 public:
  Aligner(const Index& reference, const Index& distorted, const Cadence& cadence,
          const AlignmentSettings& settings)
      : reference_(reference),
        distorted_(distorted),
        cadence_(cadence),
        settings_(settings),
        slack_(cadence.approximate ? cadence.stride + 1 : 0) {}

  // Follows a stretch's shift only if it fits much better than the shift before it. Distorted frames between
  // two stretches of the same shift were replaced rather than inserted, so they keep their pairs.
  Alignment settle(std::vector<Stretch> stretches) const {
    Alignment result{.frames = std::vector<int64_t>(distorted_.size(), -1)};
    std::vector<int64_t>& frames = result.frames;
    const double threshold = required_evidence(stretches);
    for (size_t i = 1; i < stretches.size() && !cadence_.approximate; ++i)
      delay_stall(stretches[i - 1], stretches[i]);
    int64_t shift = 0;
    int64_t done = 0;
    bool moved = false;
    for (Stretch& stretch : stretches) {
      if (cadence_.approximate) steady(stretch);
      bool same = std::abs(shift_at(stretch, 0) - shift) <= slack_;
      if (!same) {
        const double weight = evidence(stretch, shift);
        // A return to no shift at all is far likelier than any other edit.
        constexpr double kReturnDiscount = 3;
        const bool returns = std::abs(shift_at(stretch, 0)) <= slack_;
        same = weight <= (is_hinted(stretch) ? kHinted : returns ? threshold / kReturnDiscount : threshold);
        if (same && weight > kPossible && !result.weak_shift)
          result.weak_shift = {stretch.first, shift_at(stretch, 0) - shift};
        if (same) stretch = shifted(stretch, shift);
      }
      // Where the rates differ, a short slate shifts the video by less than the slack. It is still an edit if
      // the reference has no frames left to pair with it.
      if (same && cadence_.approximate && done < stretch.first && !has_room(stretch, shift)) same = false;
      for (; same && done < stretch.first; ++done) frames[done] = cadence_.frames[done] + shift;
      // An earlier stretch whose shift was rejected may overlap this one in the reference, so the overlapping
      // pairs are dropped.
      for (int64_t i = done - 1;
           i >= 0 && (frames[i] < 0 || frames[i] + (same ? 0 : 1) > stretch.references[0]); --i)
        frames[i] = -1;
      std::ranges::copy(stretch.references, frames.begin() + stretch.first);
      shift = shift_at(stretch, stretch.size() - 1);
      done = stretch.end();
      moved |= !same;
    }
    const bool ends_together = std::abs(cadence_.frames.back() + shift - (reference_.size() - 1)) <= slack_;
    if (!moved || ends_together || !settings_.whole_videos) {
      for (; done < distorted_.size(); ++done) frames[done] = cadence_.frames[done] + shift;
    }
    for (int64_t& frame : frames) frame = reference_.contains(frame) ? frame : -1;
    return result;
  }

  // True if the paired frames show the same content. Both the pictures and their changes are compared, since
  // a bright logo disturbs only the former and a freeze only the latter. Two different films with the same
  // bars look somewhat alike, but their motion differs.
  bool related(const std::vector<int64_t>& frames) const {
    constexpr double kEnoughMotion = 16;
    constexpr double kShare = 0.25;
    constexpr double kClearCosine = 0.15;
    constexpr double kFaintCosine = 0.06;
    std::vector<double> distances;
    double moving = 0;
    double cosines = 0;
    for (int64_t i = 0; i < distorted_.size(); ++i) {
      if (frames[i] < 0) continue;
      const Fit fit = Fit::of(reference_.step(frames[i], cadence_.stride), distorted_.step(i));
      distances.push_back(fit.distance);
      moving += fit.both_move() ? 1 : 0;
      cosines += fit.cosine();
    }
    const auto pairs = static_cast<double>(distances.size());
    if (cosines > kClearCosine * pairs) return true;
    const bool motion_tells = moving >= kEnoughMotion && moving > (1 - kShare) * pairs;
    // The less the motion agrees, the closer the pictures must be.
    constexpr double kStricterIfFaint = 2;
    constexpr double kStricterIfUnrelated = 8;
    const double near =
        !motion_tells
            ? kAlikeDistance
            : kAlikeDistance / (cosines > kFaintCosine * pairs ? kStricterIfFaint : kStricterIfUnrelated);
    return static_cast<double>(std::ranges::count_if(distances, [&](double apart) { return apart < near; })) >
           kShare * pairs;
  }

 private:
  int64_t shift_at(const Stretch& stretch, int64_t offset) const {
    return stretch.references[offset] - cadence_.frames[stretch.first + offset];
  }

  Stretch shifted(Stretch stretch, int64_t shift) const {
    for (int64_t i = 0; i < stretch.size(); ++i)
      stretch.references[i] = cadence_.frames[stretch.first + i] + shift;
    return stretch;
  }

  // If the reference repeats a frame just where a stall begins, that frame matches any frame of the stall.
  // This pairs it with the earliest, which was shown in its place.
  void delay_stall(Stretch& before, Stretch& after) const {
    constexpr double kCloseDistance = kAlikeDistance / 4;
    while (after.size() > 1 && before.end() < after.first &&
           after.references.front() == before.references.back() + 1) {
      const Signature& repeated = reference_[after.references.front()];
      const bool would_do = repeated.thumbnail() == reference_[before.references.back()].thumbnail() &&
                            distance(repeated, distorted_[before.end()]) < kCloseDistance;
      if (!would_do) return;
      before.references.push_back(after.references.front());
      after.references.erase(after.references.begin());
      ++after.first;
    }
  }

  bool has_room(const Stretch& stretch, int64_t shift) const {
    const int64_t before = stretch.first - 1;
    const int64_t frame = cadence_.frames[before] + shift;
    return frame + (cadence_.stride > 1 ? 1 : 0) <= stretch.references.front() ||
           distance(distorted_[before], reference_[frame]) < kAlikeDistance;
  }

  bool is_hinted(const Stretch& stretch) const {
    const int64_t middle = stretch.size() / 2;
    return settings_.hint != nullptr &&
           (*settings_.hint)[stretch.first + middle] == stretch.references[middle];
  }

  // Returns the evidence that a shift needs. The threshold is high so as to protect videos that are in sync,
  // and is lowered once a stretch proves that they are not, or a shift explains their different lengths.
  double required_evidence(const std::vector<Stretch>& stretches) const {
    const bool explains_lengths = settings_.whole_videos &&
                                  std::abs(cadence_.frames.back() + 1 - reference_.size()) > slack_ &&
                                  stretches.back().end() == distorted_.size() &&
                                  stretches.back().references.back() == reference_.size() - 1;
    const bool disproved = std::ranges::any_of(stretches, [&](const Stretch& stretch) {
      return evidence(stretch, /*rival_shift=*/0) > kOverwhelmingEvidence;
    });
    if (settings_.expects_shifts) return kPossible;
    return explains_lengths || disproved ? kLikely : kOverwhelmingEvidence;
  }

  // Gives the whole stretch its median shift unless the frame-by-frame choice is clearly closer, so that
  // noise does not disturb a steady cadence.
  void steady(Stretch& stretch) const {
    constexpr double kClearlyCloser = 1.5;
    std::vector<int64_t> shifts;
    shifts.reserve(stretch.size());
    for (int64_t i = 0; i < stretch.size(); ++i) shifts.push_back(shift_at(stretch, i));
    std::ranges::nth_element(shifts, shifts.begin() + stretch.size() / 2);
    Stretch even = shifted(stretch, shifts[stretch.size() / 2]);
    if (!reference_.contains(even.references.front()) || !reference_.contains(even.references.back())) return;
    double free_distance = 0;
    double even_distance = 0;
    for (int64_t i = 0; i < stretch.size(); ++i) {
      if (even.references[i] == stretch.references[i]) continue;
      free_distance += distance(distorted_[stretch.first + i], reference_[stretch.references[i]]);
      even_distance += distance(distorted_[stretch.first + i], reference_[even.references[i]]);
    }
    if (even_distance <= kClearlyCloser * free_distance) stretch = std::move(even);
  }

  double evidence(const Stretch& stretch, int64_t rival_shift) const {
    return evidence_for(reference_, distorted_, stretch, shifted(stretch, rival_shift));
  }

  const Index& reference_;
  const Index& distorted_;
  const Cadence& cadence_;
  const AlignmentSettings& settings_;
  // Two shifts that differ by no more than this many frames count as equal.
  int64_t slack_;
};

// The levels are compared as well as the signatures, since a signature ignores the brightness that changes in
// a fade.
bool is_duplicate(const Signature& one, const Signature& other) {
  int difference = 0;
  for (int cell = 0; cell < kThumbnailCells; ++cell)
    difference += std::abs(one.thumbnail()[cell] - other.thumbnail()[cell]);
  return distance(one, other) <= kStillEnergy && 2 * difference < kThumbnailCells;
}

// Where the reference's timestamps have a gap, a constant-rate copy repeats a frame. Any distorted frame
// there that is not such a repeat has no counterpart in the reference, and is left out.
void leave_out_gap_fillers(const Index& reference, const Index& distorted, std::vector<int64_t>& frames) {
  // An interval of more than this many frame periods is a gap.
  constexpr double kGap = 1.6;
  // A frame is not a repeat if it is this many times as far from the reference as the closest one is.
  constexpr double kFarther = 4;
  constexpr double kNoise = 5e-4;
  const double period = reference.period();
  const auto gap_follows = [&](int64_t frame) {
    return frame >= 0 && reference.contains(frame + 1) &&
           reference.seconds(frame + 1) - reference.seconds(frame) > kGap * period;
  };
  for (int64_t first = 0, end = 1; first < distorted.size(); first = end++) {
    const int64_t frame = frames[first];
    while (end < distorted.size() && frames[end] == frame) ++end;
    if (frame < 0 || !(gap_follows(frame) || gap_follows(frame - 1))) continue;
    double least = kAlikeDistance;
    for (int64_t i = first; i < end; ++i) least = std::min(least, distance(distorted[i], reference[frame]));
    for (int64_t i = first; i < end && end - first > 1; ++i) {
      if (distance(distorted[i], reference[frame]) > kFarther * least + kNoise) frames[i] = -1;
    }
  }
}

struct Attempt {
  Cadence cadence;
  bool timed = false;
  Chain chain;
};

// Returns one or two cadences. The first is used unless the second fits far better.
std::vector<Attempt> possible_cadences(const Index& reference, const Index& distorted,
                                       const AlignmentSettings& settings) {
  std::vector<Attempt> attempts;
  attempts.push_back({cadence_by_order(distorted)});
  if (!settings.by_time) return attempts;
  if (reference.period() == 0 || distorted.period() == 0) {
    Cadence stretched = cadence_by_lengths(reference, distorted);
    if (settings.whole_videos && stretched.approximate)
      attempts.push_back({std::move(stretched), /*timed=*/true});
    return attempts;
  }
  Cadence timed = cadence_by_time(reference, distorted);
  bool differs = false;
  for (int64_t i = 0; i < distorted.size(); ++i)
    differs |= timed.frames[i] != i && (reference.contains(timed.frames[i]) || reference.contains(i));
  if (!differs) return attempts;
  if (!settings.by_order) attempts.clear();
  // If the two rates are close, the video may only have been relabelled with another rate. The cadence that
  // better explains the lengths is then preferred.
  const int64_t timed_length = timed.frames.back() + timed.stride;
  constexpr int64_t kNearRateDivisor = 10;
  const bool near_rates =
      std::abs(timed_length - distorted.size()) <= distorted.size() / kNearRateDivisor + 1;
  const bool order_explains =
      std::abs(distorted.size() - reference.size()) <= std::abs(timed_length - reference.size());
  const bool retimed =
      settings.whole_videos && (reference.size() == distorted.size() || (near_rates && order_explains));
  attempts.insert(retimed ? attempts.end() : attempts.begin(), {std::move(timed), /*timed=*/true});
  return attempts;
}

}  // namespace

Alignment align(const Index& reference, const Index& distorted, const AlignmentSettings& settings) {
  constexpr double kFarBetter = 1.5;
  std::vector<Attempt> attempts = possible_cadences(reference, distorted, settings);
  for (Attempt& attempt : attempts) attempt.chain = best_chain(reference, distorted, attempt.cadence);
  // The lengths of excerpts favour neither cadence, so for excerpts the better fit wins by any margin.
  const double rival = attempts.front().chain.score;
  const bool overruled =
      attempts.back().chain.score > (settings.whole_videos ? kFarBetter * rival + kEditCost : rival);
  Attempt& chosen = overruled ? attempts.back() : attempts.front();

  const Aligner aligner(reference, distorted, chosen.cadence, settings);
  Alignment alignment = aligner.settle(std::move(chosen.chain.stretches));
  if (!aligner.related(alignment.frames)) {
    alignment = {.frames = attempts.front().cadence.frames, .related = false};
    for (int64_t& frame : alignment.frames) frame = reference.contains(frame) ? frame : -1;
    return alignment;
  }
  alignment.retimed = attempts.size() > 1 && !chosen.timed;
  leave_out_gap_fillers(reference, distorted, alignment.frames);
  alignment.stride = chosen.cadence.stride + (chosen.cadence.uneven ? 1 : 0);
  alignment.converted_rate = chosen.cadence.approximate;
  return alignment;
}

std::vector<bool> missing_frames(const Index& reference, const Alignment& alignment) {
  std::vector<int64_t> paired;
  std::ranges::copy_if(alignment.frames, std::back_inserter(paired),
                       [](int64_t frame) { return frame >= 0; });
  std::vector<bool> missing(reference.size(), true);
  if (paired.empty()) return missing;
  for (int64_t frame = 0; frame < reference.size(); ++frame) {
    const auto next = std::ranges::lower_bound(paired, frame);
    const int64_t after = next != paired.end() ? *next : paired.back();
    const int64_t before = next != paired.begin() ? *std::prev(next) : after;
    const auto equals = [&](int64_t other) { return is_duplicate(reference[frame], reference[other]); };
    missing[frame] =
        frame != after && std::abs(frame - before) >= alignment.stride && !equals(before) && !equals(after);
  }
  return missing;
}

}  // namespace lockstep::video
