#include "video/pair/picture_review.h"

#include <algorithm>
#include <cmath>

#include "core/fail.h"
#include "video/match/fields.h"
#include "video/match/messages.h"
#include "video/pair/probe.h"

namespace lockstep::video {
namespace {

Side other_than(Side side) { return side == Side::kReference ? Side::kDistorted : Side::kReference; }

Picture cropped(const Picture& picture, const Window& window) {
  const Plane& luma = picture.plane(0);
  const Plane part{luma.row<std::byte>(window.top) + ptrdiff_t{window.left} * picture.format().sample_bytes(),
                   luma.pitch};
  return {{window.width, window.height, picture.format().depth, Chroma::k400},
          {part},
          std::make_shared<Picture>(picture)};
}

}  // namespace

Geometry PictureReview::geometry() const {
  const auto window = [](const SourceInfo& video, const Interpretation& interpretation) {
    return interpretation.crop.value_or(Window{0, 0, video.format.width, video.format.height});
  };
  return {window(videos_.reference(), videos_.match.reference),
          window(videos_.distorted(), videos_.match.distorted)};
}

double PictureReview::rate_ratio(Side side) const {
  const std::optional<double> rate = videos_.video(side).info().frame_rate;
  const std::optional<double> other = videos_.video(other_than(side)).info().frame_rate;
  return rate && other ? *rate / *other : 1;
}

// Returns the side that is tagged as interlaced while the other is progressive, unless a flag says how to
// treat that.
std::optional<Side> PictureReview::interlaced_side() const {
  if (videos_.settings().deinterlace || videos_.settings().as_is) return std::nullopt;
  for (const Side side : {Side::kReference, Side::kDistorted}) {
    if (videos_.video(side).info().scan == Scan::kInterlaced &&
        videos_.video(other_than(side)).info().scan == Scan::kProgressive)
      return side;
  }
  return std::nullopt;
}

void PictureReview::judge_telecine() {
  constexpr double kPulldownRatio = 1.25;
  constexpr double kTolerance = 0.005;
  if (videos_.settings().as_is) return;
  for (const Side side : {Side::kReference, Side::kDistorted}) {
    if (std::abs(rate_ratio(side) / kPulldownRatio - 1) > kTolerance || !probe_pulldown(videos_, side))
      continue;
    if (!videos_.settings().deinterlace)
      fail(kTelecined, videos_.video(side).info().path, videos_.video(other_than(side)).info().path);
    (side == Side::kReference ? videos_.match.reference : videos_.match.distorted).telecined = true;
  }
}

void PictureReview::judge_before_reading() {
  rules().apply(rules().by_sizes(), videos_.match);
  shape_undecided_ = rules().needs_pictures();
  if (shape_undecided_ || interlaced_side()) {
    const std::vector<PicturePair> samples = sample_pairs(videos_, videos_.match.frames, /*near=*/0);
    if (shape_undecided_) judge_shape(samples);
    const auto is_blank = [](const PicturePair& pair) {
      return is_flat(pair.reference) && is_flat(pair.distorted);
    };
    if (shape_undecided_ && videos_.piped() && std::ranges::all_of(samples, is_blank) &&
        fills_window(videos_))
      fail(kShapeUnseen, videos_.distorted().path, videos_.reference().path,
           videos_.window(Side::kDistorted));
    if (shape_undecided_ && !samples.empty() && videos_.follows_pictures()) {
      reshape(guess_shapes(samples).front());
    } else if (std::exchange(shape_undecided_, false)) {
      reshape(rules().without_fit());
    }
    const auto fits = [&](const PicturePair& pair) { return shows_the_same(pair, geometry()); };
    fields_undecided_ =
        interlaced_side() && videos_.follows_pictures() && !std::ranges::all_of(samples, fits);
    if (!fields_undecided_) judge_fields(samples);
  }
  if (!shape_undecided_) rules().check_not_swapped(geometry());
}

void PictureReview::judge_fields(std::span<const PicturePair> samples) const {
  constexpr double kFieldRate = 1.5;
  const std::optional<Side> side = interlaced_side();
  const Geometry windows = geometry();
  if (!side || windows.scaled()) return;
  std::vector<PicturePair> parts;
  parts.reserve(samples.size());
  for (const PicturePair& pair : samples)
    parts.push_back({cropped(pair.reference, windows.reference), cropped(pair.distorted, windows.distorted)});
  if (rate_ratio(other_than(*side)) > kFieldRate ||
      !has_both_fields(parts, side == Side::kReference ? &PicturePair::reference : &PicturePair::distorted)) {
    fail(kOneInterlaced, videos_.video(*side).info().path, videos_.video(other_than(*side)).info().path);
  }
}

std::optional<bool> PictureReview::judge_shape(std::span<const PicturePair> samples) {
  const std::optional<Geometry> found = rules().by_pictures(samples);
  if (!found) return std::nullopt;
  rules().check_not_swapped(*found);
  shape_undecided_ = false;
  return reshape(*found);
}

bool PictureReview::reshape(const Geometry& wanted) {
  if (wanted == geometry()) return false;
  rules().apply(wanted, videos_.match);
  if (reading_) replan_();
  return true;
}

bool PictureReview::look_again(uint64_t pair) {
  if (!rules().pictures_may_decide() || std::exchange(looked_again_, true)) return false;
  return judge_shape(sample_pairs(videos_, videos_.match.frames, pair)).value_or(false);
}

void PictureReview::judge_colours(const ColourMismatch& mismatch) {
  bool& judged = mismatch.reference_matrix.empty() ? ranges_judged_ : matrices_judged_;
  if (videos_.settings().keep_colours || std::exchange(judged, true)) return;
  reinterpret_colours(mismatch, interpreted(videos_.reference(), videos_.match.reference),
                      interpreted(videos_.distorted(), videos_.match.distorted), videos_.match);
  replan_();
}

TimeReview::Outcome PictureReview::align(TimeReview& time, const Destination& destination,
                                         const TimeReview::Hints& hints) {
  TimeReview::Outcome outcome = align_and_find_shape(time, destination, hints);
  if (std::exchange(fields_undecided_, false))
    judge_fields(sample_pairs(videos_, time.map_of(outcome), /*near=*/0));
  return outcome;
}

// Aligning in time needs the shape, and finding the shape needs pairs of the same moments. So guesses of the
// shape are tried until one aligns, and its pairs then decide the shape.
TimeReview::Outcome PictureReview::align_and_find_shape(TimeReview& time, const Destination& destination,
                                                        const TimeReview::Hints& hints) {
  const auto examine = [&] { return time.examine(/*first_pair=*/0, destination, hints); };
  TimeReview::Outcome outcome = examine();
  if (!rules().pictures_may_decide() || !videos_.follows_pictures()) return outcome;

  // Sampling costs seeks, and the pairs will be inspected anyway as they are scored.
  if (!rules().needs_pictures() &&
      fits_closely(outcome.reference->index(), outcome.distorted->index(), outcome.alignment))
    return outcome;

  std::vector<PicturePair> samples;
  const auto settles_shape = [&] {
    samples = sample_pairs(
        videos_, outcome.alignment.related ? time.map_of(outcome) : FrameMap::in_order(videos_.start),
        /*near=*/0);
    const std::optional<bool> changed = judge_shape(samples);
    if (changed.value_or(false)) outcome = examine();
    return changed.has_value();
  };
  const Geometry first_tried = geometry();
  if (settles_shape()) return outcome;
  for (const Geometry& guess : samples.empty() ? std::vector<Geometry>() : guess_shapes(samples)) {
    if (guess == first_tried) continue;
    reshape(guess);
    outcome = examine();
    if (outcome.alignment.related && settles_shape()) return outcome;
  }
  const Geometry fallback = std::exchange(shape_undecided_, false) ? rules().without_fit() : first_tried;
  rules().check_not_swapped(fallback);
  return reshape(fallback) ? examine() : std::move(outcome);
}

}  // namespace lockstep::video
