#include "app/report/frame_choice.h"

#include <algorithm>
#include <ranges>
#include <set>

namespace lockstep::report {
namespace {

// Returns the first pair whose frame on that side is not before `frame`.
uint32_t first_pair_from(const job::Rendition& rendition, video::Side side, uint64_t frame) {
  const auto pairs = std::views::iota(uint32_t{0}, rendition.frames);
  const auto found = std::ranges::partition_point(pairs, [&](uint32_t pair) {
    // The chunks of the first release have no map, and then the frames pair in order.
    return frame_of(rendition.match.frames.at(pair).value_or(video::FramePair{pair, pair}), side) < frame;
  });
  return static_cast<uint32_t>(found - pairs.begin());
}

class ViewList {
 public:
  ViewList(const Results& results, std::vector<View> first) : results_(results), views_(std::move(first)) {}

  void add(const View& view) {
    const auto listed = std::ranges::find(views_, view.pair, &View::pair);
    if (listed == views_.end()) {
      views_.push_back(view);
    } else {
      listed->purpose = std::min(listed->purpose, view.purpose);
    }
  }

  size_t explained() const { return std::ranges::count(views_, View::Purpose::kExplained, &View::purpose); }

  // Adds the frame of every other rendition that shows the same frame of the reference.
  void add_comparisons(const video::PairChoice& pair) {
    const uint64_t reference = reference_frame(results_, pair);
    for (size_t i = 0; i < results_.renditions.size(); ++i) {
      const job::Rendition& other = results_.renditions[i];
      const video::PairChoice counterpart{i, first_pair_from(other, video::Side::kReference, reference)};
      if (i != pair.rendition && counterpart.frame < other.frames &&
          counterpart.frame % results_.range(other).step() == 0 &&
          reference_frame(results_, counterpart) == reference)
        add({counterpart, View::Purpose::kComparison});
    }
  }

  // Counts one picture for each view, and one for each distinct reference frame.
  size_t pictures() const {
    std::set<uint64_t> references;
    for (const View& view : views_) references.insert(reference_frame(results_, view.pair));
    return views_.size() + references.size();
  }

  const std::vector<View>& views() const { return views_; }

 private:
  const Results& results_;
  std::vector<View> views_;
};

// Orders the worst moments of one score over all renditions. Every rendition's worst moment comes before any
// second worst, and moments of equal rank are sorted by quality.
struct RankedMoment {
  size_t rank;
  double quality;
  video::PairChoice pair;

  auto operator<=>(const RankedMoment&) const = default;
};

std::vector<RankedMoment> rank_moments(const Results& results, const std::string& score) {
  std::vector<RankedMoment> ranked;
  for (size_t i = 0; i < results.renditions.size(); ++i) {
    const double sign = direction_of(results.renditions[i], score) == Better::kLower ? -1 : 1;
    for (size_t rank = 0; const Moment& moment : results.worst_moments(results.renditions[i], score))
      ranked.push_back({rank++, sign * moment.score, {i, moment.frame}});
  }
  std::ranges::sort(ranked, std::less());
  return ranked;
}

// Returns the last frame of one finding of each kind for each rendition, since a freeze is plainest in its
// last frame.
std::vector<video::PairChoice> frames_of_findings(const Results& results) {
  std::vector<video::PairChoice> pairs;
  for (size_t i = 0; i < results.renditions.size(); ++i) {
    const job::Rendition& rendition = results.renditions[i];
    const uint32_t step = results.range(rendition).step();
    std::vector<std::string_view> shown;
    for (const video::Finding& finding : rendition.findings) {
      const video::Scene span = scored_span(rendition, finding);
      if (span.frames() == 0 || span.frames() == rendition.frames) continue;
      const auto last = static_cast<uint32_t>((span.end - 1) / step * step);
      if (last < span.first || std::ranges::count(shown, finding.diagnostic.code) > 0) continue;
      shown.emplace_back(finding.diagnostic.code);
      pairs.push_back({i, last});
    }
  }
  return pairs;
}

}  // namespace

std::optional<uint64_t> frame_started_by(const video::Length& place, std::span<const double> times) {
  if (!place.seconds) return place.frames;
  const auto after = std::ranges::upper_bound(times, *place.seconds + video::kTimeRounding);
  if (after == times.begin()) return std::nullopt;
  return after - times.begin() - 1;
}

std::optional<uint32_t> frame_at(const video::Length& place, const job::Rendition& rendition,
                                 unsigned subsample) {
  const std::optional<uint64_t> frame = frame_started_by(place, rendition.times);
  if (!frame || *frame >= rendition.frames) return std::nullopt;
  if (place.seconds &&
      *place.seconds + video::kTimeRounding >= rendition.times.back() + 1 / frames_per_second(rendition))
    return std::nullopt;
  return last_scored_frame(*frame, subsample);
}

uint64_t reference_frame(const Results& results, const video::PairChoice& pair) {
  const std::optional<video::FramePair> frames =
      results.renditions[pair.rendition].match.frames.at(pair.frame);
  return frames ? frames->reference : pair.frame;
}

video::Scene scored_span(const job::Rendition& rendition, const video::Finding& finding) {
  return {first_pair_from(rendition, finding.side, finding.span.first),
          first_pair_from(rendition, finding.side, finding.span.first + finding.span.frames)};
}

std::vector<View> requested_views(const Results& results, std::span<const video::Length> places) {
  ViewList list(results, {});
  for (const video::Length& place : places) {
    for (size_t i = 0; i < results.renditions.size(); ++i) {
      if (const std::optional<uint32_t> frame = frame_at(place, results.renditions[i], results.subsample))
        list.add({{i, *frame}, View::Purpose::kRequested});
    }
  }
  return list.views();
}

std::vector<View> worst_views(const Results& results) {
  std::vector<View> views;
  for (const RankedMoment& moment : rank_moments(results, results.main_score()))
    views.push_back({moment.pair});
  return views;
}

std::vector<View> page_views(const Results& results, std::span<const video::Length> places) {
  ViewList list(results, requested_views(results, places));
  std::vector<RankedMoment> moments = rank_moments(results, results.main_score());
  for (const RankedMoment& moment : moments) {
    if (moment.rank == 0) list.add({moment.pair});
  }
  if (!moments.empty()) list.add_comparisons(moments.front().pair);

  constexpr size_t kMostFindings = 4;
  const size_t worst_frames = list.explained();
  for (const video::PairChoice& pair : frames_of_findings(results)) {
    if (list.explained() < worst_frames + kMostFindings) list.add({pair});
  }
  const size_t most_explained = kMostExplained + list.explained() - worst_frames;
  const job::Rendition& first = results.renditions.front();
  for (const std::string& score : leading_scores(first, first.model_names)) {
    if (score != results.main_score())
      std::ranges::copy(rank_moments(results, score), std::back_inserter(moments));
  }
  std::ranges::stable_sort(moments, {}, &RankedMoment::rank);
  for (const RankedMoment& moment : moments) {
    if (list.explained() < most_explained) list.add({moment.pair});
  }

  for (const View& view : std::vector(list.views())) {
    if (list.pictures() + results.renditions.size() - 1 <= kMostPictures) list.add_comparisons(view.pair);
  }
  return list.views();
}

}  // namespace lockstep::report
