#include "video/match/conversions.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>

#include "core/fail.h"
#include "scale/taps.h"
#include "video/match/messages.h"

namespace lockstep::video {
namespace {

Range range_of(const SourceInfo& info) {
  return info.colour.range == Range::kFull ? Range::kFull : Range::kLimited;
}

std::string_view name_of(Chroma chroma) {
  constexpr std::array kNames{"grey", "4:2:0", "4:2:2", "4:4:4"};
  return kNames.at(static_cast<size_t>(chroma));
}

struct VideoToConvert {
  SourceInfo info;
  const Interpretation& interpretation;
  Recipe& recipe;

  // Returns the size after cropping and before scaling.
  Size size() const {
    return recipe.crop ? Size{recipe.crop->width, recipe.crop->height}
                       : Size{info.format.width, info.format.height};
  }
  bool scaled() const { return size() != Size{recipe.format.width, recipe.format.height}; }
  bool interlaced() const { return info.scan == Scan::kInterlaced && !interpretation.telecined; }
};

class Planner {
 public:
  Planner(const SourceInfo& reference, const SourceInfo& distorted, const Match& match,
          const InputSettings& settings, const ConversionGoal& goal)
      : settings_(settings),
        goal_(goal),
        reference_{interpreted(reference, match.reference), match.reference, result_.reference},
        distorted_{interpreted(distorted, match.distorted), match.distorted, result_.distorted} {}

  Conversions plan() {
    if (!settings_.keep_colours) check_transfers();
    for (const VideoToConvert* side : {&reference_, &distorted_}) {
      side->recipe.source_range = side->interpretation.range;
      side->recipe.source_matrix = side->interpretation.matrix;
      side->recipe.crop = side->interpretation.crop;
    }
    const Size size = settings_.display.value_or(reference_.size());
    const Format& one = reference_.info.format;
    const Format& other = distorted_.info.format;
    const Format format{size.width, size.height, std::max({one.depth, other.depth, goal_.least_depth}),
                        std::max(one.chroma, other.chroma)};
    format.check();
    for (const VideoToConvert& side : {reference_, distorted_}) {
      side.recipe.format = format;
      side.recipe.scaler = settings_.scaler.value_or(Scaler()).flags;
      side.recipe.range = range_of(side.info);
    }
    distorted_.recipe.may_change = true;
    match_scans();
    match_colours();
    finish(reference_);
    finish(distorted_);
    return result_;
  }

 private:
  void note(Diagnostic diagnostic) { result_.notes.push_back(std::move(diagnostic)); }

  void check_transfers() {
    const bool reference_hdr = reference_.info.colour.hdr();
    const SourceInfo& hdr = (reference_hdr ? reference_ : distorted_).info;
    const SourceInfo& other = (reference_hdr ? distorted_ : reference_).info;
    if (!hdr.colour.hdr() || other.colour.transfer == hdr.colour.transfer) return;
    if (other.colour.transfer.empty() && other.format.depth > 8) {
      note(diagnose(kTransferAssumed, hdr.path, hdr.colour.transfer, other.path));
      return;
    }
    fail(kTransfersDiffer, hdr.path, hdr.colour.transfer, other.path,
         other.colour.hdr() ? fmt::format("another kind of HDR ({})", other.colour.transfer) : "SDR");
  }

  void match_scans() {
    deinterlace(reference_, distorted_);
    deinterlace(distorted_, reference_);
    const VideoToConvert& interlaced = reference_.interlaced() ? reference_ : distorted_;
    const VideoToConvert& other = reference_.interlaced() ? distorted_ : reference_;
    if (!interlaced.interlaced() || settings_.deinterlace) return;
    if ((interlaced.scaled() || other.scaled()) && !settings_.as_is)
      fail(kInterlacedAndScaled, interlaced.info.path);
    note(other.info.scan == Scan::kProgressive
             ? diagnose(kInterlacingTagLost, interlaced.info.path, other.info.path)
             : diagnose(kInterlaced, interlaced.info.path));
  }

  void deinterlace(const VideoToConvert& side, const VideoToConvert& other) {
    const Deinterlacing method = deinterlacing_of(side.info, side.interpretation, other.info, settings_);
    side.recipe.deinterlacing = method;
    if (method == Deinterlacing::kPulldown) {
      note(diagnose(kTelecineUndone, side.info.path));
    } else if (method != Deinterlacing::kNone) {
      note(diagnose(kDeinterlaced, side.info.path, method == Deinterlacing::kFields ? "field" : "frame"));
    }
  }

  void match_colours() {
    result_.colour = reference_.info.colour;
    if (reference_.info.rgb || distorted_.info.rgb) {
      convert_from_rgb();
    } else if (settings_.keep_colours) {
      distorted_.recipe.matrix = distorted_.info.colour.matrix;
    } else {
      match_range();
      match_matrix(reference_.info.colour.matrix);
      if (result_.colour.matrix.empty()) result_.colour.matrix = distorted_.info.colour.matrix;
    }
  }

  void convert_from_rgb() {
    const SourceInfo& other = (reference_.info.rgb ? distorted_ : reference_).info;
    Colour& colour = result_.colour;
    colour.range = other.rgb ? Range::kLimited : range_of(other);
    colour.matrix = other.rgb ? "bt709" : other.colour.matrix;
    if (colour.matrix.empty()) {
      colour.matrix = "smpte170m";
      note(diagnose(kMatrixAssumed, other.path));
    }
    if (reference_.info.rgb && goal_.rgb_reference && !settings_.keep_colours) {
      distorted_.recipe.source_matrix = distorted_.info.colour.matrix =
          distorted_.info.rgb ? "" : colour.matrix;
      colour.range = reference_.recipe.range = goal_.rgb_reference->range;
      colour.matrix = goal_.rgb_reference->matrix;
      if (!distorted_.info.rgb) {
        match_range();
        match_matrix(colour.matrix);
      }
    }
    require_convertible(colour.matrix, other);
    for (const VideoToConvert& side : {reference_, distorted_}) {
      if (!side.info.rgb) continue;
      side.recipe.range = colour.range;
      side.recipe.matrix = colour.matrix;
      note(diagnose(kRgbConverted, side.info.path, colour.matrix, name_of(colour.range)));
    }
  }

  void match_range() {
    const Range range = reference_.recipe.range;
    if (range == distorted_.recipe.range) return;
    note(diagnose(kRangeConverted, distorted_.info.path, name_of(distorted_.recipe.range), name_of(range)));
    distorted_.recipe.range = range;
  }

  void match_matrix(const std::string& wanted) {
    const std::string& found = distorted_.info.colour.matrix;
    if (distorted_.info.format.chroma == Chroma::k400 || reference_.info.format.chroma == Chroma::k400)
      return;
    distorted_.recipe.matrix = wanted;
    if (!matrices_differ(wanted, found)) return;
    require_convertible(wanted, reference_.info);
    require_convertible(found, distorted_.info);
    note(diagnose(kMatrixConverted, distorted_.info.path, found, wanted));
  }

  static void require_convertible(const std::string& matrix, const SourceInfo& info) {
    if (!matrix_family(matrix).empty()) return;
    fail(kUnknownMatrix, info.path, matrix);
  }

  void finish(const VideoToConvert& side) {
    const SourceInfo& info = side.info;
    Recipe& recipe = side.recipe;
    const Format& format = recipe.format;
    // RGB frames from memory are already limited-range YUV when they reach these steps.
    const bool changes_matrix =
        info.rgb ? !info.in_memory() : matrices_differ(recipe.matrix, info.colour.matrix);
    const Range own_range = info.rgb ? Range::kLimited : range_of(info);
    recipe.resampled = side.scaled() || changes_matrix || recipe.range != own_range ||
                       (info.format.chroma != format.chroma && info.format.chroma != Chroma::k400);
    recipe.filtered = changes_matrix || (recipe.resampled && !scale::filter_for(recipe.scaler)) ||
                      recipe.deinterlacing != Deinterlacing::kNone;
    recipe.repeat_top_bits = recipe.range == Range::kFull && !settings_.widen_by_shift_only;
    if (side.scaled()) {
      note(diagnose(kScaled, info.path, side.size().width, side.size().height, format.width, format.height,
                    recipe.scaler));
    }
    if (info.format.chroma != format.chroma) {
      note(diagnose(kChromaConverted, info.path, name_of(info.format.chroma), name_of(format.chroma)));
    }
    if (info.format.depth == format.depth) return;
    const std::string_view shift =
        recipe.repeat_top_bits ? "by a left shift that repeats luma's top bits" : "by a left shift";
    note(diagnose(kDepthConverted, info.path, info.format.depth, format.depth,
                  recipe.resampled || info.rgb ? "in the same step" : shift));
  }

  const InputSettings& settings_;
  const ConversionGoal& goal_;
  Conversions result_;
  VideoToConvert reference_;
  VideoToConvert distorted_;
};

}  // namespace

SourceInfo interpreted(SourceInfo video, const Interpretation& interpretation) {
  if (interpretation.range != Range::kUnknown) video.colour.range = interpretation.range;
  if (!interpretation.matrix.empty()) video.colour.matrix = interpretation.matrix;
  return video;
}

Deinterlacing deinterlacing_of(const SourceInfo& video, const Interpretation& interpretation,
                               const SourceInfo& other, const InputSettings& settings) {
  if (interpretation.telecined) return Deinterlacing::kPulldown;
  if (!settings.deinterlace || video.scan != Scan::kInterlaced) return Deinterlacing::kNone;
  // This ratio lies halfway between one picture for each frame and one for each field.
  constexpr double kLeastFieldRateRatio = 1.5;
  const bool field_rate = other.scan != Scan::kInterlaced && video.frame_rate &&
                          other.frame_rate.value_or(0) > kLeastFieldRateRatio * *video.frame_rate;
  return field_rate ? Deinterlacing::kFields : Deinterlacing::kFrames;
}

Conversions plan_conversions(const SourceInfo& reference, const SourceInfo& distorted, const Match& match,
                             const InputSettings& settings, const ConversionGoal& goal) {
  return Planner(reference, distorted, match, settings, goal).plan();
}

}  // namespace lockstep::video
