#include "video/pair/matcher.h"

#include <algorithm>

#include "core/fail.h"
#include "video/match/messages.h"

namespace lockstep::video {

Matcher::Matcher(Inputs& inputs, std::span<const MatchRequest> requests) : inputs_(inputs) {
  for (size_t i = 0; i < requests.size(); ++i) begin(renditions_.emplace_back(*this, i), requests[i]);
  plan_all_conversions();
}

void Matcher::begin(Rendition& rendition, const MatchRequest& request) {
  VideoPair& videos = rendition.videos;
  rendition.least_depth = request.least_depth;
  videos.match =
      request.known.value_or(Match{.reference = request.reference, .distorted = request.distorted});
  for (const Side side : {Side::kReference, Side::kDistorted}) {
    const SourceInfo& info = videos.video(side).info();
    if (videos.settings().pairing == Pairing::kTime && !info.time_base)
      fail(kNoTimes, "--pair time", info.path);
  }
  release_skipped_frames(videos);
  if (!request.known) rendition.pictures.judge_telecine();
  resolve_lengths(videos);
  if (!videos.match.complete) rendition.time.reset();
  if (!request.known) rendition.pictures.judge_before_reading();
  rendition.pictures.start_reading();
}

// How the videos are deinterlaced is not known yet, and may differ by rendition. This assumes that each field
// becomes a frame, which releases the fewest.
void Matcher::release_skipped_frames(const VideoPair& videos) {
  for (const Side side : {Side::kReference, Side::kDistorted}) {
    const Deinterlacing most = videos.settings().deinterlace ? Deinterlacing::kFields : Deinterlacing::kNone;
    release_before(videos.video(side), videos.skipped_frames(side, most), most, /*keep_history=*/false);
  }
}

// Skips and the limit count frames after deinterlacing.
void Matcher::resolve_lengths(VideoPair& videos) {
  const InputSettings& settings = videos.settings();
  Video& reference = videos.video(Side::kReference);
  Video& distorted = videos.video(Side::kDistorted);
  const Deinterlacing of_reference =
      deinterlacing_of(reference.info(), videos.match.reference, distorted.info(), settings);
  const Deinterlacing of_distorted =
      deinterlacing_of(distorted.info(), videos.match.distorted, reference.info(), settings);
  videos.conversions.reference.deinterlacing = of_reference;
  videos.conversions.distorted.deinterlacing = of_distorted;
  videos.start = {videos.skipped_frames(Side::kReference, of_reference),
                  videos.skipped_frames(Side::kDistorted, of_distorted)};
  if (!settings.limit.empty())
    videos.limit = std::max<uint64_t>(
        Inputs::frames_in(settings.limit, distorted, of_distorted, "--frame_cnt", videos.start.distorted), 1);
}

// An RGB reference gets the range and matrix of the first YUV rendition, so that all renditions are compared
// with the same pictures.
void Matcher::plan_all_conversions() {
  std::optional<Colour> rgb_reference;
  const auto plan = [&](Rendition& rendition) {
    VideoPair& videos = rendition.videos;
    videos.conversions = plan_conversions(videos.reference(), videos.distorted(), videos.match,
                                          videos.settings(), {rendition.least_depth, rgb_reference});
  };
  const auto first =
      std::ranges::find_if(renditions_, [](const Rendition& each) { return !each.videos.distorted().rgb; });
  if (inputs_.reference().info().rgb && renditions_.size() > 1 && first != renditions_.end()) {
    plan(*first);
    rgb_reference = first->videos.conversions.colour;
  }
  std::ranges::for_each(renditions_, plan);
}

bool Matcher::pairs_can_be_sought(size_t rendition) const {
  const VideoPair& videos = renditions_.at(rendition).videos;
  if (!videos.both_skip_by_seeking()) return false;
  if (videos.match.complete) return true;
  if (renditions_[rendition].starts_with_review()) return false;
  return !videos.follows_times() || videos.times_agree() ||
         (videos.settings().pairing == Pairing::kAuto && videos.equal_lengths());
}

void Matcher::anticipate(size_t index, const Plans& plans, const Destination& destination) {
  Rendition& rendition = renditions_.at(index);
  VideoPair& videos = rendition.videos;
  if (videos.match.complete) return;
  bool needed = rendition.starts_with_review();
  if (!needed && !videos.piped() && plans.irrevocable && videos.follows_pictures())
    needed = videos.limit == FrameMap::kEndless && !videos.equal_lengths();
  if (needed) {
    review(rendition, /*next=*/0, destination);
  } else if (!videos.piped() && plans.starts_late && videos.follows_times() && !videos.times_agree()) {
    resolve(index, /*next=*/0, {.times = true}, destination);
  }
}

PairChecker::Checks Matcher::checks(size_t rendition) const {
  const VideoPair& videos = renditions_.at(rendition).videos;
  const std::array both{&videos.reference(), &videos.distorted()};
  const auto is_rgb_in_memory = [](const SourceInfo* video) { return video->rgb && video->in_memory(); };
  const auto is_grey = [](const SourceInfo* video) { return video->format.chroma == Chroma::k400; };
  return {.pictures = !videos.settings().as_is,
          .times = videos.follows_times(),
          .colours = {.tags = !std::ranges::all_of(both, &SourceInfo::rgb),
                      .channel_order = std::ranges::any_of(both, is_rgb_in_memory),
                      .without_chroma = std::ranges::any_of(both, is_grey)}};
}

void Matcher::resolve(size_t index, uint64_t next, const Doubts& doubts, const Destination& destination) {
  Rendition& rendition = renditions_.at(index);
  VideoPair& videos = rendition.videos;
  constexpr uint64_t kRecentPairs = 8;
  if (doubts.shape && rendition.pictures.look_again(next - std::min(next, kRecentPairs))) {
    const bool was_aligned = rendition.time.decided() > 0 || videos.match.complete;
    rendition.time.reset();
    if (was_aligned && videos.follows_pictures()) review(rendition, /*next=*/0, destination);
    return;
  }
  if (!videos.match.complete && next >= rendition.time.decided()) {
    bool needs_review =
        videos.follows_pictures() && (doubts.shift || ((doubts.freeze || doubts.end) && videos.piped()));
    if (needs_review && !videos.piped() && !doubts.times)
      needs_review = !rendition.time.confirms_nearby(next, destination);
    // The last pairs are too few to judge, so a doubt about them is often a false alarm. Examining only them
    // is cheap.
    if (!needs_review && doubts.end && videos.follows_pictures())
      needs_review = !rendition.time.confirms_last_pairs(next, destination);
    if (doubts.times && !rendition.time.retimed()) {
      const bool automatic = videos.settings().pairing == Pairing::kAuto;
      if (automatic && videos.piped() && videos.settings().as_is)
        fail(kTimesDifferInPipe, videos.distorted().path, videos.reference().path, next - 1);
      const bool retimed = automatic && videos.equal_lengths();
      if (retimed) rendition.time.accept_retiming();
      needs_review |= !retimed;
    }
    if (needs_review) {
      const FrameMap before = videos.match.frames;
      review(rendition, next, destination);
      // A doubt about the colours is void if the pairs that raised it have changed.
      if (videos.match.frames.common_pairs(before) < next) return;
    }
  }
  if (doubts.colours) rendition.pictures.judge_colours(*doubts.colours);
}

void Matcher::extend_map(size_t rendition, uint64_t next, const Destination& destination) {
  review(renditions_.at(rendition), next, destination);
}

void Matcher::resolve_end(size_t index, uint64_t next, const End& end, const Destination& destination) {
  Rendition& rendition = renditions_.at(index);
  VideoPair& videos = rendition.videos;
  const FramePair pair = videos.match.frames.at(next).value();
  const bool reference_goes_on = end.reference.position() > pair.reference;
  const TrackProgress& other = reference_goes_on ? end.distorted : end.reference;
  const bool one_goes_on = reference_goes_on || end.distorted.position() > pair.distorted;
  if (videos.match.complete) {
    if (other.damage()) throw Error(*other.damage());
    fail(kMatchTooLong, (reference_goes_on ? videos.distorted() : videos.reference()).path, other.position());
  }
  if (!videos.follows_pictures() || next == 0 || !one_goes_on || other.damage()) {
    rendition.time.end_by_rule(next, end.reference, end.distorted);
    return;
  }
  // If recent pairs have proved the pairing, only the ends of the files need to be indexed.
  if (!videos.piped() && end.pairs_since_proof) {
    TimeReview::Outcome outcome = rendition.time.examine(
        std::max<uint64_t>(next - std::min(next, *end.pairs_since_proof), 1), destination, {});
    const FrameMap map = rendition.time.map_of(outcome);
    if (outcome.alignment.related && !outcome.alignment.weak_shift &&
        map == videos.match.frames.slice(0, next)) {
      rendition.time.adopt(std::move(outcome));
      return;
    }
  }
  review(rendition, next, destination);
}

void Matcher::stop(size_t index, uint64_t next, const PairChecker& checker, const Destination& destination) {
  Rendition& rendition = renditions_.at(index);
  VideoPair& videos = rendition.videos;
  if (!videos.match.complete && next >= videos.limit) {
    rendition.time.end_at(next);
  } else if (!videos.match.complete && !videos.piped() && videos.follows_pictures() &&
             !checker.pairs_since_proof() && !videos.equal_lengths()) {
    // A chunk within a still scene cannot see a shift that would explain the different lengths, so the whole
    // videos are reviewed.
    review(rendition, next, destination);
  }
  if (const auto displacement = checker.displacement()) {
    const Finding finding{
        diagnose(kPictureShifted, videos.distorted().path, displacement->first, displacement->second)};
    if (std::ranges::count(videos.match.findings, finding) == 0) videos.match.findings.push_back(finding);
  }
}

void Matcher::review(Rendition& rendition, uint64_t next, const Destination& destination) {
  if (!rendition.videos.piped()) return review_ladder(rendition, destination);
  const uint64_t first =
      std::max(rendition.time.decided(), next - std::min(next, rendition.videos.history()));
  rendition.time.adopt(first == 0 ? rendition.pictures.align(rendition.time, destination, {})
                                  : rendition.time.examine(first, destination, {}));
}

// Reviews a rendition, and the others of its frame rate too if it is shifted. The renditions of a ladder
// usually share a shift, which a good encode can prove where a poor one cannot.
void Matcher::review_ladder(Rendition& first, const Destination& destination) {
  std::vector<Rendition*> pending{&first};
  std::vector<Rendition*> unproved;
  std::vector<int64_t> proved;
  TimeReview::Hints hints;
  for (size_t i = 0; i < pending.size(); ++i) {
    Rendition& rendition = *pending[i];
    TimeReview::Outcome outcome = rendition.pictures.align(rendition.time, destination, hints);
    const FrameMap map = rendition.time.map_of(outcome);
    const bool moved =
        outcome.alignment.related && (!map.one_to_one() || map.at(0) != rendition.videos.start);
    const bool weak = outcome.alignment.weak_shift.has_value();
    for (Rendition& other : renditions_) {
      const bool alike = other.videos.distorted().frame_rate == first.videos.distorted().frame_rate;
      if (i == 0 && (moved || weak) && &other != &first && alike && !other.videos.match.complete &&
          !other.videos.piped())
        pending.push_back(&other);
    }
    hints.reference = pending.size() > 1 ? outcome.reference : nullptr;
    if (moved && !weak && proved.empty()) {
      proved = outcome.alignment.frames;
      hints.hint = &proved;
    }
    if (weak && hints.hint == nullptr && i + 1 < pending.size()) {
      unproved.push_back(&rendition);
    } else {
      rendition.time.adopt(std::move(outcome));
    }
  }
  for (Rendition* rendition : unproved)
    rendition->time.adopt(rendition->pictures.align(rendition->time, destination, hints));
}

}  // namespace lockstep::video
