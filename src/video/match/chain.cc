#include "video/match/chain.h"

#include <cmath>
#include <limits>
#include <memory>
#include <utility>

#include "video/match/shift_search.h"

namespace lockstep::video {
namespace {

// This many frames on each side of a proposed shift are tried too.
constexpr int64_t kBand = 24;
// A step other than the cadence's lowers the score by this much.
constexpr double kOffBeatCost = 0.1;
// The changes of unrelated frames reach this cosine by chance.
constexpr double kChanceCosine = 0.15;
constexpr double kNoPath = -std::numeric_limits<double>::infinity();

struct Link;

// A leg is the part of a path in which all distorted frames have the same shift from the cadence. Paths share
// their earlier legs, which are freed with the last path that uses them, so memory does not grow with the
// number of pairs tried.
struct Leg {
  int32_t first = 0;
  int32_t last = 0;
  int32_t shift = 0;
  bool after_edit = true;
  std::shared_ptr<Link> earlier;
};

struct Link {
  explicit Link(Leg finished) : leg(std::move(finished)) {}
  Link(const Link&) = delete;
  Link& operator=(const Link&) = delete;

  // Freeing a long path by recursion would overflow the stack.
  ~Link() {
    while (leg.earlier.use_count() == 1) leg.earlier = std::shared_ptr(leg.earlier->leg.earlier);
  }

  Leg leg;
};

struct Path {
  double score = kNoPath;
  Leg leg;
  // If true, the two pictures of the path's last pair are alike.
  bool alike = false;
};

// Caches the dot products of one distorted frame with reference frames, computing each on first use.
class Products {
 public:
  explicit Products(const Index& reference) : reference_(&reference), values_(kSlots), frames_(kSlots, -1) {}

  void reset(const Signature& distorted) {
    distorted_ = &distorted;
    std::ranges::fill(frames_, -1);
  }

  double with(int64_t frame) {
    frame = std::max<int64_t>(frame, 0);
    const size_t slot = frame % kSlots;
    if (std::exchange(frames_[slot], frame) != frame)
      values_[slot] = product(*distorted_, (*reference_)[frame]);
    return values_[slot];
  }

 private:
  static constexpr int64_t kSlots = 1024;
  const Index* reference_;
  const Signature* distorted_ = nullptr;
  std::vector<double> values_;
  std::vector<int64_t> frames_;
};

class ChainFinder {
 public:
  ChainFinder(const Index& reference, const Index& distorted, const Cadence& cadence)
      : reference_(reference),
        distorted_(distorted),
        cadence_(cadence),
        reach_(search_reach(reference)),
        now_(reference),
        before_(reference) {}

  Chain find() {
    const std::vector<std::vector<int64_t>> shifts = propose_shifts(reference_, distorted_, cadence_);
    best_.resize(reference_.size());
    now_.reset(distorted_[0]);
    for (int64_t block = 0; block < std::ssize(shifts); ++block) {
      const int64_t first = block * kBlockFrames;
      const int64_t end = std::min(first + kBlockFrames, distorted_.size());
      choose_candidates(first, end, shifts[block]);
      for (int64_t frame = first; frame < end; ++frame) advance(frame);
    }
    return trace(*std::ranges::max_element(best_, {}, &Path::score));
  }

 private:
  // A candidate is a reference frame that each distorted frame of the current block is compared with.
  struct Candidate {
    int64_t frame = 0;
    // Among the paths that end before `frame`, the best one ends at this reference frame.
    int64_t best_before = -1;
    // This caches the energy of the frame's change for each length of step, with -1 where it is not known
    // yet.
    std::vector<double> changes;
  };

  void choose_candidates(int64_t first, int64_t end, const std::vector<int64_t>& shifts) {
    std::vector<int64_t> frames;
    for (const int64_t shift : shifts) {
      for (int64_t i = first; i < end; ++i) {
        const int64_t centre = cadence_.frames[i] + shift;
        const int64_t covered = i > first ? cadence_.frames[i - 1] + shift + kBand : centre - kBand - 1;
        for (int64_t frame = std::max(centre - kBand, covered + 1); frame <= centre + kBand; ++frame)
          frames.push_back(std::clamp<int64_t>(frame, 0, reference_.size() - 1));
      }
    }
    std::ranges::sort(frames);
    frames.erase(std::ranges::unique(frames).begin(), frames.end());

    candidates_.clear();
    int64_t best = -1;
    int64_t scanned = 0;
    for (const int64_t frame : frames) {
      for (scanned = std::max(scanned, frame - reach_); scanned < frame; ++scanned) {
        if (best < 0 || best_[scanned].score >= best_[best].score) best = scanned;
      }
      candidates_.push_back({frame, best, std::vector<double>(cadence_.stride + 1, -1)});
    }
  }

  // Scores each candidate's picture. A candidate scores only by standing out from the others, so that a fixed
  // background counts for nothing.
  std::vector<double> picture_scores(int64_t frame) {
    constexpr double kNoise = 1e-4;
    // This small score for merely being alike decides where a stretch ends in a still scene.
    constexpr double kTieBreak = 0.01;
    std::vector<double> values;
    for (const Candidate& candidate : candidates_) {
      const double mean_energy = (distorted_[frame].energy() + reference_[candidate.frame].energy()) / 2;
      values.push_back(std::max(mean_energy - now_.with(candidate.frame), 0.0) + kNoise);
    }
    const double least = std::ranges::min(values);
    double mean_nearness = 0;
    for (const double apart : values) mean_nearness += least / apart / static_cast<double>(values.size());
    for (double& value : values)
      value = value < kAlikeDistance ? std::max(least / value - mean_nearness, 0.0) + kTieBreak : -kTieBreak;
    return values;
  }

  double change_score(Candidate& candidate, int64_t step) {
    if (step == 0) return 0;
    const int64_t frame = candidate.frame;
    double uncached = -1;
    double& energy = step <= cadence_.stride ? candidate.changes[step] : uncached;
    if (energy < 0) energy = 2 * distance(reference_[frame], reference_[frame - step]);
    const Fit fit{.shared_change = now_.with(frame) - now_.with(frame - step) - before_.with(frame) +
                                   before_.with(frame - step),
                  .distorted_change = distorted_change_,
                  .reference_change = energy};
    return std::max(fit.cosine() - kChanceCosine, 0.0);
  }

  // Returns the path that starts a new stretch at this pair. It continues the best path that ends at the
  // reference frame `source`, if that path's score is positive.
  Path start_at(int64_t frame, const Candidate& candidate, int64_t source, bool alike) {
    const int64_t shift = candidate.frame - cadence_.frames[frame];
    Path path{.leg = {static_cast<int32_t>(frame), static_cast<int32_t>(frame), static_cast<int32_t>(shift)},
              .alike = alike};
    if (source < 0 || best_[source].score <= 0) {
      path.score = std::abs(shift) > (cadence_.approximate && alike ? cadence_.stride : 0) ? -kEditCost : 0;
      return path;
    }
    if (source != linked_source_) link_ = std::make_shared<Link>(best_[source].leg);
    linked_source_ = source;
    path.score = best_[source].score - kEditCost;
    path.leg.earlier = link_;
    return path;
  }

  // Tries reaching the candidate from the previous distorted frame by `step` reference frames, and replaces
  // `path` if that scores at least as much.
  void try_step(int64_t frame, Candidate& candidate, int64_t step, Path& path) {
    const auto from = std::ranges::lower_bound(live_frames_, candidate.frame - step);
    if (from == live_frames_.end() || *from != candidate.frame - step) return;
    const Path& earlier = live_[from - live_frames_.begin()];
    // Leaving the cadence is cheap only between pairs whose pictures match.
    const double cost = step == cadence_.step_to(frame) ? 0
                        : path.alike && earlier.alike   ? kOffBeatCost
                                                        : kEditCost;
    const double score = earlier.score + change_score(candidate, step) - cost;
    if (score < path.score) return;
    path.score = score;
    if (step == cadence_.step_to(frame)) {
      path.leg = earlier.leg;
      path.leg.last = static_cast<int32_t>(frame);
    } else {
      path.leg.after_edit = false;
      path.leg.earlier = std::make_shared<Link>(earlier.leg);
    }
  }

  void advance(int64_t frame) {
    std::swap(now_, before_);
    now_.reset(distorted_[frame]);
    distorted_change_ = 2 * distance(distorted_[frame], distorted_[frame - 1]);
    linked_source_ = -1;
    const std::vector<double> by_picture = picture_scores(frame);
    const int64_t usual = cadence_.step_to(frame);

    std::vector<Path> paths;
    paths.reserve(candidates_.size());
    int64_t source = -1;
    const auto consider = [&](int64_t end) {
      if (end >= 0 && (source < 0 || best_[end].score >= best_[source].score)) source = end;
    };
    for (size_t i = 0; i < candidates_.size(); ++i) {
      Candidate& candidate = candidates_[i];
      consider(candidate.best_before);
      Path& path = paths.emplace_back(start_at(frame, candidate, source, /*alike=*/by_picture[i] > 0));
      path.score += change_score(candidate, usual);
      for (int64_t step = cadence_.stride > 1 ? 1 : 0; cadence_.approximate && step <= cadence_.stride;
           ++step) {
        if (step != usual) try_step(frame, candidate, step, path);
      }
      try_step(frame, candidate, usual, path);
      path.score += by_picture[i];
      consider(candidate.frame);
    }

    live_ = std::move(paths);
    live_frames_.clear();
    for (size_t i = 0; i < candidates_.size(); ++i) {
      Path& best = best_[live_frames_.emplace_back(candidates_[i].frame)];
      if (live_[i].score > best.score) best = live_[i];
    }
  }

  Chain trace(const Path& path) const {
    std::vector<const Leg*> legs;
    for (const Leg* leg = &path.leg; leg != nullptr; leg = leg->earlier ? &leg->earlier->leg : nullptr)
      legs.push_back(leg);
    Chain chain{.score = path.score};
    for (auto next = legs.rbegin(); next != legs.rend(); ++next) {
      const Leg& leg = **next;
      if (leg.after_edit) chain.stretches.push_back({.first = leg.first});
      for (int64_t frame = leg.first; frame <= leg.last; ++frame)
        chain.stretches.back().references.push_back(cadence_.frames[frame] + leg.shift);
    }
    return chain;
  }

  const Index& reference_;
  const Index& distorted_;
  const Cadence& cadence_;
  int64_t reach_;

  // This holds, for each reference frame, the best path so far that ends on it.
  std::vector<Path> best_;
  std::vector<Candidate> candidates_;
  // These paths end on the latest distorted frame, one at each reference frame in `live_frames_`.
  std::vector<Path> live_;
  std::vector<int64_t> live_frames_;

  // The remaining members are working state for the distorted frame that is being added.
  Products now_;
  Products before_;
  double distorted_change_ = 0;
  int64_t linked_source_ = -1;
  std::shared_ptr<Link> link_;
};

}  // namespace

Chain best_chain(const Index& reference, const Index& distorted, const Cadence& cadence) {
  return ChainFinder(reference, distorted, cadence).find();
}

}  // namespace lockstep::video
