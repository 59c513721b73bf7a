#include "video/pair/time_review.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/fail.h"
#include "video/match/cadence.h"
#include "video/match/messages.h"
#include "video/match/shift_search.h"
#include "video/match/time_check.h"
#include "video/read/messages.h"

namespace lockstep::video {
namespace {

uint64_t total_frames(const std::vector<FrameSpan>& spans) {
  return std::transform_reduce(spans.begin(), spans.end(), uint64_t{0}, std::plus(),
                               std::mem_fn(&FrameSpan::frames));
}

// Prefers the declared rate, which is the rounder number, unless the timestamps contradict it.
double mean_rate(IndexReader& reader) {
  constexpr double kTolerance = 0.02;
  const Index& index = reader.index();
  const double measured =
      static_cast<double>(index.size() - 1) / (index.seconds(index.size() - 1) - index.seconds(0));
  const double declared = reader.track().info().frame_rate.value_or(measured);
  return std::abs(declared / measured - 1) < kTolerance || !std::isfinite(measured) ? declared : measured;
}

bool is_about_time(const Finding& finding) {
  return is(finding.diagnostic, kFramesLeftOut) || is(finding.diagnostic, kFramesMissing);
}

}  // namespace

void TimeReview::reset() {
  Match& match = videos_.match;
  match.frames = FrameMap::in_order(videos_.start);
  match.complete = match.indexed = false;
  std::erase_if(match.findings, is_about_time);
  decided_ = confirmed_ = 0;
  ends_early_.reset();
  left_out_.clear();
  missing_.clear();
}

void TimeReview::accept_retiming() {
  retimed_ = true;
  videos_.report(diagnose(kRetimed, videos_.distorted().path, videos_.reference().path));
}

TimeReview::Outcome TimeReview::examine(uint64_t first_pair, Destination destination, const Hints& hints) {
  Outcome outcome{.reference = hints.reference ? hints.reference : std::exchange(reference_, nullptr),
                  .distorted = std::move(distorted_),
                  .first_pair = first_pair,
                  .anchored = first_pair > 0};
  const FramePair base = outcome.anchored ? videos_.match.frames.at(first_pair - 1).value() : videos_.start;
  // Reading a few frames is not worth several sessions.
  if (outcome.anchored || hints.nearby) destination.sessions = 1;
  if (!outcome.reference || !outcome.reference->serves(videos_.conversions.reference, base.reference))
    outcome.reference = std::make_shared<IndexReader>(videos_, Side::kReference, base.reference, destination);
  if (!outcome.distorted || !outcome.distorted->serves(videos_.conversions.distorted, base.distorted))
    outcome.distorted = std::make_unique<IndexReader>(videos_, Side::kDistorted, base.distorted, destination);
  outcome.reference->start_at(base.reference);
  outcome.distorted->start_at(base.distorted);

  if (videos_.piped()) {
    IndexReader::read(*outcome.reference, videos_.window(Side::kReference), *outcome.distorted,
                      videos_.window(Side::kDistorted));
    outcome.alignment = align_indexes(outcome, /*hint=*/nullptr);
    outcome.coverage = cover(outcome.reference->excerpt(), outcome.distorted->excerpt(), outcome.alignment,
                             outcome.anchored, videos_.limit - first_pair);
  } else {
    read_files(outcome, hints);
  }
  return outcome;
}

// Indexes and aligns two files. If only the start of a long video is wanted, or one video is far shorter, a
// part is tried first and then enlarged.
void TimeReview::read_files(Outcome& outcome, const Hints& hints) const {
  constexpr double kMargin = 256;
  constexpr double kGrowth = 4;
  const std::optional<double> reference_rate = videos_.frame_rate(Side::kReference);
  const std::optional<double> distorted_rate = videos_.frame_rate(Side::kDistorted);
  const double ratio =
      reference_rate && distorted_rate ? std::max(*reference_rate / *distorted_rate, 1e-3) : 1;
  const auto frames_left = [&](Side side, const IndexReader& reader) {
    return static_cast<double>(videos_.count_frames(side).value()) -
           static_cast<double>(reader.excerpt().first);
  };
  const double of_reference = frames_left(Side::kReference, *outcome.reference);
  const double of_distorted = frames_left(Side::kDistorted, *outcome.distorted);
  const uint64_t wanted = std::min(videos_.limit, hints.end) - outcome.first_pair;
  const double common =
      std::max(std::min({of_reference / ratio, of_distorted, static_cast<double>(wanted)}), 0.0);
  // Indexing this many samples takes some seconds, during which the progress bar stands still, so a note
  // explains the wait.
  constexpr double kNoticeableSamples = 4e9;
  const Format& format = videos_.conversions.format();
  if (!hints.nearby && common * format.width * format.height > kNoticeableSamples)
    videos_.report(diagnose(kIndexing, videos_.distorted().path));
  const auto part = [](double frames, double available) {
    return available <= 2 * frames ? FrameMap::kEndless : static_cast<uint64_t>(frames);
  };
  for (double extent = 1.5 * common + (hints.nearby ? 0 : kMargin);; extent *= kGrowth) {
    IndexReader::read(*outcome.reference, part(extent * std::max(ratio, 1.0), of_reference),
                      *outcome.distorted, part(extent, of_distorted));
    outcome.alignment = align_indexes(outcome, hints.hint);
    const Excerpt reference = outcome.reference->excerpt();
    const Excerpt distorted = outcome.distorted->excerpt();
    outcome.coverage = cover(reference, distorted, outcome.alignment, outcome.anchored, wanted);
    if (hints.nearby || (reference.reaches_end && distorted.reaches_end)) return;
    const bool out_of_reach = extent > common + static_cast<double>(search_reach(reference.index));
    if (out_of_reach && !outcome.alignment.related) return;
    if (outcome.coverage.final && (out_of_reach || !videos_.follows_pictures() ||
                                   passes_check(reference.index, distorted.index, outcome.alignment)))
      return;
  }
}

Alignment TimeReview::align_indexes(const Outcome& outcome, const std::vector<int64_t>* hint) const {
  const Index& reference = outcome.reference->index();
  const Index& distorted = outcome.distorted->index();
  if (reference.size() == 0) fail_without_frames(outcome.reference->track(), Side::kReference);
  if (distorted.size() == 0) fail_without_frames(outcome.distorted->track(), Side::kDistorted);
  const InputSettings& settings = videos_.settings();
  if (!videos_.follows_pictures()) {
    for (int64_t i = 1; i < distorted.size(); ++i) {
      if (distorted.seconds(i) < distorted.seconds(i - 1))
        fail(kTimeGoesBack, videos_.distorted().path, outcome.distorted->excerpt().first + i);
    }
    const Cadence cadence = cadence_by_time(reference, distorted);
    return {.frames = nearest_in_time(reference, distorted),
            .stride = cadence.stride,
            .converted_rate = cadence.approximate};
  }
  const bool whole = outcome.reference->track().ended() && outcome.distorted->track().ended();
  return align(reference, distorted,
               {.by_order = settings.pairing != Pairing::kTime,
                .by_time = settings.pairing != Pairing::kOrder,
                .expects_shifts = settings.align,
                .whole_videos = whole,
                .hint = hint != nullptr && std::ssize(*hint) == distorted.size() ? hint : nullptr});
}

FrameMap TimeReview::map_of(const Outcome& outcome) const {
  FrameMap map = videos_.match.frames.slice(0, outcome.first_pair);
  for (const Run& run : outcome.coverage.pairs.runs()) map.append(run);
  return map;
}

bool TimeReview::confirms_last_pairs(uint64_t next, const Destination& destination) {
  if (next <= TimeCheck::kDelay) return false;
  const Outcome outcome = examine(next - TimeCheck::kDelay, destination, {.end = next, .nearby = true});
  return !outcome.alignment.weak_shift && map_of(outcome) == videos_.match.frames.slice(0, next);
}

bool TimeReview::confirms_nearby(uint64_t next, const Destination& destination) {
  constexpr uint64_t kFirstSpan = 64;
  constexpr uint64_t kLongestSpan = 4096;
  // Once a third of the pairs have been read this way, one whole index is cheaper.
  constexpr uint64_t kMostShare = 3;
  if (next <= confirmed_) return true;
  if (!videos_.both_skip_by_seeking()) return false;
  const uint64_t first = next - std::min(next, TimeCheck::kDelay);
  for (uint64_t span = kFirstSpan; span <= kLongestSpan; span *= 4) {
    read_nearby_ += 2 * (span + TimeCheck::kDelay);
    if (kMostShare * read_nearby_ > videos_.expected_pairs().value_or(0)) return false;
    const Outcome outcome = examine(first, destination, {.end = next + span, .nearby = true});
    const FrameMap map = map_of(outcome);
    if (outcome.alignment.weak_shift || map.size() < next || map != videos_.match.frames.slice(0, map.size()))
      return false;
    const std::optional<int64_t> proof =
        last_proof(outcome.reference->index(), outcome.distorted->index(), outcome.alignment);
    confirmed_ = std::min(first + proof.value_or(0), map.size());
    if (confirmed_ >= next) return true;
  }
  return false;
}

void TimeReview::refuse_unrelated(Outcome& outcome) const {
  const std::string& path = videos_.distorted().path;
  const Excerpt reference = outcome.reference->excerpt();
  const Excerpt distorted = outcome.distorted->excerpt();
  const bool all_seen = !videos_.piped() || (reference.reaches_end && distorted.reaches_end);
  if (!all_seen) {
    const bool stuck = !outcome.coverage.final && outcome.coverage.pairs.size() == 0;
    if (!outcome.alignment.related || stuck)
      fail(kBeyondPipeWindow, path, videos_.reference().path, distorted.first,
           videos_.window(Side::kDistorted));
  }
  // The pair that the review started from was only assumed, and the shift began before it.
  if (outcome.first_pair > decided_ && outcome.alignment.frames.front() != 0)
    fail(kPipeRewound, distorted.first, path);
  if (outcome.alignment.related || outcome.anchored) return;
  if (!videos_.uncompressed()) fail(kUnrelated, path, videos_.reference().path);
  videos_.report(diagnose(kUnrelatedScored, path, videos_.reference().path));
  pair_in_order(outcome);
}

// Keeps the shift that unequal skips give two uncompressed videos, since libvmaf's users measure the cost of
// a shift that way.
void TimeReview::keep_deliberate_shift(Outcome& outcome) const {
  const auto [of_reference, of_distorted] = videos_.start;
  const FrameMap& pairs = outcome.coverage.pairs;
  const bool undoes_skips =
      pairs.one_to_one() && pairs.runs().front().reference == pairs.runs().front().distorted;
  if (of_reference == of_distorted || !undoes_skips || !videos_.uncompressed() || videos_.settings().align)
    return;
  videos_.report(
      diagnose(kSkipsMisalign, videos_.distorted().path,
               count_text(std::max(of_reference, of_distorted) - std::min(of_reference, of_distorted))));
  pair_in_order(outcome);
}

void TimeReview::pair_in_order(Outcome& outcome) const {
  const Excerpt reference = outcome.reference->excerpt();
  const Excerpt distorted = outcome.distorted->excerpt();
  outcome.alignment = {.frames = cadence_by_order(distorted.index).frames};
  for (int64_t& frame : outcome.alignment.frames) frame = reference.index.contains(frame) ? frame : -1;
  outcome.coverage =
      cover(reference, distorted, outcome.alignment, outcome.anchored, videos_.limit - outcome.first_pair);
}

// A damaged frame ends an index. This throws unless the damage lies beyond the other video's end.
void TimeReview::check_damage(Outcome& outcome) const {
  if (outcome.first_pair + outcome.coverage.pairs.size() >= videos_.limit) return;
  const std::vector<int64_t>& frames = outcome.alignment.frames;
  for (const Side side : {Side::kReference, Side::kDistorted}) {
    const bool of_reference = side == Side::kReference;
    const Track& other = (of_reference ? *outcome.distorted : *outcome.reference).track();
    const std::optional<Error>& damage =
        (of_reference ? *outcome.reference : *outcome.distorted).track().damage();
    if (!damage) continue;
    const bool other_is_paired = of_reference ? frames.back() >= 0
                                              : std::ranges::max(frames) + outcome.alignment.stride >=
                                                    outcome.reference->index().size();
    const bool excused = videos_.uncompressed() || videos_.settings().shortest;
    if (!other.ended() || other.damage() || !other_is_paired || !excused) throw Error(*damage);
    // A raw file's partial last frame has already been warned about.
    if (videos_.video(side).info().extra_bytes == 0)
      videos_.report(diagnose(kDamageBeyondEnd, damage->what()));
  }
}

// Adds the frames beyond the index to `spans`. A pipe is not read to its end, so only the frames within its
// window are known.
void TimeReview::add_unread_tail(Outcome& outcome, Side side, std::vector<FrameSpan>& spans) const {
  const Track& track = (side == Side::kReference ? *outcome.reference : *outcome.distorted).track();
  if (track.ended() || videos_.match.frames.size() >= videos_.limit) return;
  const uint64_t first = track.position();
  const std::optional<uint64_t> end = videos_.count_frames(side);
  const bool only_ends_early = videos_.uncompressed() && videos_.in_order();
  if (!end && side == Side::kReference && !videos_.settings().shortest && !only_ends_early) {
    fail(kLengthsDiffer, videos_.distorted().path, count_text(outcome.distorted->track().position()),
         videos_.reference().path, fmt::format("at least {}", first));
  }
  extend(spans, {first, std::max(end.value_or(first), first) - first});
}

void TimeReview::adopt(Outcome outcome) {
  check_damage(outcome);
  keep_deliberate_shift(outcome);
  refuse_unrelated(outcome);
  const Alignment& alignment = outcome.alignment;
  const Coverage& coverage = outcome.coverage;
  Match& match = videos_.match;
  if (!outcome.anchored) reset();
  match.indexed = !outcome.anchored && coverage.final;
  match.frames = map_of(outcome);
  decided_ = match.frames.size();
  for (const FrameSpan& span : coverage.left_out) extend(left_out_, span);
  for (const FrameSpan& span : coverage.missing) extend(missing_, span);

  const std::string& path = videos_.distorted().path;
  if (alignment.converted_rate && !outcome.anchored) {
    const bool timed = outcome.reference->index().period() > 0 && outcome.distorted->index().period() > 0;
    if (!timed) {
      videos_.report(diagnose(kRateInferred, path, outcome.distorted->index().size(),
                              outcome.reference->index().size()));
    } else if (videos_.follows_pictures()) {
      videos_.report(
          diagnose(kRateConverted, path, mean_rate(*outcome.distorted), mean_rate(*outcome.reference)));
    } else {
      videos_.report(
          diagnose(kRatePairedByTime, path, mean_rate(*outcome.distorted), mean_rate(*outcome.reference)));
    }
  }
  if (alignment.retimed && videos_.follows_times()) accept_retiming();
  if (const auto& weak = alignment.weak_shift; weak && !videos_.settings().align) {
    videos_.report(diagnose(kWeakShift, outcome.distorted->excerpt().first + weak->frame, path,
                            count_text(std::abs(weak->shift)), weak->shift > 0 ? "ahead of" : "behind"));
  }

  if (coverage.final) {
    add_unread_tail(outcome, Side::kReference, missing_);
    add_unread_tail(outcome, Side::kDistorted, left_out_);
    const FramePair last = match.frames.at(decided_ - 1).value_or(videos_.start);
    const auto goes_on = [](const Track& track, uint64_t frame) {
      return track.position() > frame + 1 || track.damage();
    };
    if (decided_ < videos_.limit && goes_on(outcome.reference->track(), last.reference))
      ends_early_ = Side::kDistorted;
    if (decided_ < videos_.limit && goes_on(outcome.distorted->track(), last.distorted))
      ends_early_ = Side::kReference;
    conclude();
    return;
  }
  // Pipes return to the cheap checks on an assumed map, unless every window must be aligned.
  if (!alignment.converted_rate && videos_.follows_pictures() && !videos_.settings().align) {
    const FramePair last = match.frames.at(decided_ - 1).value();
    match.frames.append(Run{last.reference + 1, last.distorted + 1, FrameMap::kEndless});
  }
  reference_ = std::move(outcome.reference);
  distorted_ = std::move(outcome.distorted);
}

void TimeReview::end_at(uint64_t pairs) {
  videos_.match.frames = videos_.match.frames.slice(0, pairs);
  conclude();
}

void TimeReview::end_by_rule(uint64_t pairs, const TrackProgress& reference, const TrackProgress& distorted) {
  const FramePair next = videos_.match.frames.at(pairs).value();
  const auto has_ended = [&](const TrackProgress& track, uint64_t frame) {
    return track.position() <= frame && !track.damage();
  };
  const bool reference_ended = has_ended(reference, next.reference);
  if (!reference_ended && !has_ended(distorted, next.distorted))
    throw Error(*(reference.position() <= next.reference ? reference : distorted).damage());
  const TrackProgress& shorter = reference_ended ? reference : distorted;
  const TrackProgress& longer = reference_ended ? distorted : reference;
  const Side longer_side = reference_ended ? Side::kDistorted : Side::kReference;
  const Side shorter_side = reference_ended ? Side::kReference : Side::kDistorted;
  if (pairs == 0) fail_without_frames(shorter, shorter_side);
  const std::string& shorter_path = videos_.video(shorter_side).info().path;
  const std::string& longer_path = videos_.video(longer_side).info().path;

  const bool goes_on = longer.position() > frame_of(next, longer_side);
  if (goes_on || longer.damage()) {
    if (!videos_.uncompressed() && !videos_.settings().shortest) {
      if (!goes_on) throw Error(*longer.damage());
      const uint64_t frames = videos_.count_frames(longer_side).value_or(0);
      fail(kLengthsDiffer, shorter_path, count_text(shorter.position()), longer_path,
           frames > frame_of(next, longer_side) ? std::to_string(frames)
                                                : fmt::format("more than {}", frame_of(next, longer_side)));
    }
    if (!goes_on) videos_.report(diagnose(kDamageBeyondEnd, longer.damage()->what()));
    videos_.report(videos_.uncompressed() ? diagnose(kEndedEarly, shorter_path, longer_path)
                                          : diagnose(kCommonFramesScored, shorter_path, longer_path, pairs));
  }
  end_at(pairs);
}

void TimeReview::conclude() {
  Match& match = videos_.match;
  match.complete = true;
  decided_ = match.frames.size();
  reference_.reset();
  distorted_.reset();
  const std::string& path = videos_.distorted().path;
  const std::string& reference_path = videos_.reference().path;
  if (decided_ == 0) fail(kUnrelated, path, reference_path);

  if (videos_.uncompressed() && videos_.in_order()) {
    if (ends_early_ == Side::kReference) videos_.report(diagnose(kEndedEarly, reference_path, path));
    if (ends_early_ == Side::kDistorted) videos_.report(diagnose(kEndedEarly, path, reference_path));
    return;
  }
  const uint64_t missing = total_frames(missing_);
  const uint64_t last = match.frames.at(decided_ - 1).value().reference;
  uint64_t end = std::max(last + 1, missing_.empty() ? 0 : missing_.back().first + missing_.back().frames);
  // The allowance is based on the whole reference, so that --frame_cnt does not reject a start that the whole
  // video would pass with.
  if (decided_ >= videos_.limit && missing > 0)
    end = std::max(end, videos_.count_frames(Side::kReference)
                            .value_or(videos_.start.reference + videos_.window(Side::kReference)));
  const std::optional<double> rate = videos_.frame_rate(Side::kReference);
  const uint64_t allowed = allowed_missing(end - videos_.start.reference, rate ? 1 / *rate : 0);
  if (missing > allowed && !videos_.settings().shortest)
    fail(kTooManyMissing, path, missing, reference_path, missing_.front().first, allowed);

  std::erase_if(match.findings, is_about_time);
  for (const FrameSpan& span : left_out_)
    match.findings.push_back({diagnose(kFramesLeftOut, path, span.describe()), Side::kDistorted, span});
  for (const FrameSpan& span : missing_)
    match.findings.push_back({diagnose(kFramesMissing, path, span.describe()), Side::kReference, span});
}

void TimeReview::fail_without_frames(const TrackProgress& track, Side side) const {
  const std::string& path = videos_.video(side).info().path;
  if (track.damage()) throw Error(*track.damage());
  if (track.position() == 0) fail(kNoFrames, path);
  fail(kAllSkipped, path, track.position(), frame_of(videos_.start, side));
}

}  // namespace lockstep::video
