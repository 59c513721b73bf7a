#include "video/match/shape.h"

#include <algorithm>
#include <cmath>

#include "core/fail.h"
#include "video/match/messages.h"

namespace lockstep::video {
namespace {

Window frame_of(const SourceInfo& video) { return {0, 0, video.format.width, video.format.height}; }

Window requested(const SourceInfo& video, const std::optional<Window>& crop, std::string_view flag) {
  if (!crop) return frame_of(video);
  if (crop->left + crop->width > video.format.width || crop->top + crop->height > video.format.height)
    fail(kCropOutside, flag, crop->describe(), video.path, video.format.width, video.format.height);
  return *crop;
}

}  // namespace

ShapeRules::ShapeRules(const SourceInfo& reference, const SourceInfo& distorted,
                       const InputSettings& settings)
    : reference_(reference),
      distorted_(distorted),
      settings_(settings),
      stretched_{frame_of(reference), frame_of(distorted)} {}

bool ShapeRules::pictures_may_decide() const {
  const bool one_side_differs = stretched_.scaled() && (reference_.format.width == distorted_.format.width ||
                                                        reference_.format.height == distorted_.format.height);
  return !settings_.as_is && !settings_.crop_reference && !settings_.crop_distorted &&
         !(settings_.crop_offset && one_side_differs);
}

bool ShapeRules::needs_pictures() const {
  const bool near_sizes = std::abs(reference_.format.width - distorted_.format.width) <= kThinBorder &&
                          std::abs(reference_.format.height - distorted_.format.height) <= kThinBorder;
  const bool larger = distorted_.format.width > reference_.format.width;
  return pictures_may_decide() && stretched_.scaled() &&
         (settings_.crop || near_sizes || larger || !same_shape(stretched_));
}

bool ShapeRules::same_shape(const Geometry& geometry) const {
  constexpr double kTolerance = 0.01;
  const auto shape = [](const SourceInfo& video, const Window& window) {
    return video.sample_aspect.value_or(1) * window.width / window.height;
  };
  return std::abs(shape(reference_, geometry.reference) / shape(distorted_, geometry.distorted) - 1) <=
         kTolerance;
}

Geometry ShapeRules::by_sizes() const {
  if (settings_.crop_reference || settings_.crop_distorted) {
    return {requested(reference_, settings_.crop_reference, "--crop_ref"),
            requested(distorted_, settings_.crop_distorted, "--crop_dist")};
  }
  const bool one_side_equal = reference_.format.width == distorted_.format.width ||
                              reference_.format.height == distorted_.format.height;
  const bool anamorphic =
      same_shape(stretched_) && reference_.sample_aspect.value_or(1) != distorted_.sample_aspect.value_or(1);
  return settings_.crop && stretched_.scaled() && one_side_equal && !anamorphic ? cropped_by_sizes()
                                                                                : stretched_;
}

Geometry ShapeRules::cropped_by_sizes() const {
  const bool sideways = reference_.format.width != distorted_.format.width;
  const auto length_of = [&](const SourceInfo& video) {
    return sideways ? video.format.width : video.format.height;
  };
  const bool reference_larger = length_of(reference_) > length_of(distorted_);
  const SourceInfo& larger = reference_larger ? reference_ : distorted_;
  const Format& format = larger.format;
  const int excess = std::abs(length_of(reference_) - length_of(distorted_));
  const int grid =
      format.chroma == Chroma::k400 ? 1 : 1 << (sideways ? format.shift_x(1) : format.shift_y(1));

  // Codecs pad to whole blocks at the right or the bottom, whereas bars lie on both sides.
  constexpr int kBlock = 16;
  const bool padded = excess < kBlock && length_of(larger) % kBlock == 0;
  const int offset = settings_.crop_offset.value_or(padded ? 0 : excess / 2 / grid * grid);
  if (offset > excess || offset % grid != 0) fail(kBadCropOffset, offset, larger.path, grid, excess);
  const Window smaller = reference_larger ? stretched_.distorted : stretched_.reference;
  const Window moved{sideways ? offset : 0, sideways ? 0 : offset, smaller.width, smaller.height};
  return reference_larger ? Geometry{moved, smaller} : Geometry{smaller, moved};
}

std::optional<Geometry> ShapeRules::by_pictures(std::span<const PicturePair> pairs) const {
  const std::optional<ShapeFit> fit =
      find_shape(pairs, {.same_shape = same_shape(stretched_), .cropped = settings_.crop});
  if (!fit) return std::nullopt;
  const Geometry& geometry = fit->geometry;
  if (geometry.orientation != Orientation())
    fail(kTurned, distorted_.path, geometry.orientation.describe(), reference_.path,
         geometry.orientation.undoing_filters());
  if (fit->loses_picture && !settings_.crop)
    fail(kPictureLost, distorted_.path, geometry.reference.describe(), reference_.path);
  return geometry;
}

Geometry ShapeRules::without_fit() const {
  const Geometry geometry = by_sizes();
  if (geometry == stretched_ && stretched_.scaled() && !same_shape(stretched_) && !settings_.scaler)
    fail(kShapesDiffer, describe_sizes(stretched_));
  return geometry;
}

void ShapeRules::apply(const Geometry& geometry, Match& match) const {
  std::erase_if(match.findings, [](const Finding& finding) { return is(finding.diagnostic, kCropped); });
  const auto crop = [&](Side side, const SourceInfo& video, const Window& window,
                        Interpretation& interpretation) {
    interpretation.crop.reset();
    if (window == frame_of(video)) return;
    interpretation.crop = window;
    match.findings.push_back({diagnose(kCropped, video.path, video.format.width, video.format.height,
                                       window.width, window.height, window.left, window.top),
                              side});
  };
  crop(Side::kReference, reference_, geometry.reference, match.reference);
  crop(Side::kDistorted, distorted_, geometry.distorted, match.distorted);
}

void ShapeRules::check_not_swapped(const Geometry& geometry) const {
  const auto area = [](const Window& window) { return int64_t{window.width} * window.height; };
  // An anamorphic source is rightly encoded with more, square samples.
  const bool anamorphic =
      same_shape(geometry) && reference_.sample_aspect.value_or(1) != distorted_.sample_aspect.value_or(1);
  if (area(geometry.distorted) > area(geometry.reference) && !anamorphic && !settings_.scaler &&
      !settings_.display && !settings_.as_is) {
    fail(kDistortedLarger, describe_sizes(geometry));
  }
}

std::string ShapeRules::describe_sizes(const Geometry& geometry) const {
  const auto describe = [](const SourceInfo& video, const Window& window) {
    return fmt::format("\"{}\" is {}x{}{}", video.path, window.width, window.height,
                       window == frame_of(video) ? "" : " once it is cropped");
  };
  return describe(reference_, geometry.reference) + " and " + describe(distorted_, geometry.distorted);
}

}  // namespace lockstep::video
