#include "video/match/match.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>

#include "core/fail.h"
#include "video/read/messages.h"

namespace lockstep::video {
namespace {

constexpr double kShapeTolerance = 0.01;

Range range_of(const SourceInfo& info) {
  return info.colour.range == Range::kFull ? Range::kFull : Range::kLimited;
}
std::string_view name_of(Range range) { return range == Range::kFull ? "full" : "limited"; }

std::string_view name_of(Chroma chroma) {
  constexpr std::array kNames{"grey", "4:2:0", "4:2:2", "4:4:4"};
  return kNames.at(static_cast<size_t>(chroma));
}

struct Side {
  const SourceInfo& info;
  Recipe& recipe;

  // Before scaling.
  Size size() const {
    return recipe.crop ? Size{recipe.crop->width, recipe.crop->height}
                       : Size{info.format.width, info.format.height};
  }
  bool scaled() const { return size() != Size{recipe.format.width, recipe.format.height}; }
  double shape() const { return info.sample_aspect.value_or(1) * size().width / size().height; }
  bool interlaced() const { return info.scan == Scan::kInterlaced; }
  std::string describe() const {
    return fmt::format("\"{}\" is {}x{}", info.path, size().width, size().height);
  }
};

class Matcher {
 public:
  Matcher(const SourceInfo& reference, const SourceInfo& distorted, const InputSettings& settings,
          const WarningSink& report)
      : settings_(settings),
        report_(report),
        reference_{reference, match_.reference},
        distorted_{distorted, match_.distorted},
        any_decoded_(reference.kind == Kind::kDecoded || distorted.kind == Kind::kDecoded) {}

  Match decide(int least_depth) {
    if (!settings_.keep_colours) check_transfers();
    check_sizes();
    const Size size = settings_.display.value_or(reference_.size());
    const Format& one = reference_.info.format;
    const Format& other = distorted_.info.format;
    const Format format{size.width, size.height, std::max({one.depth, other.depth, least_depth}),
                        std::max(one.chroma, other.chroma)};
    format.check();
    for (const Side& side : {reference_, distorted_}) {
      side.recipe.format = format;
      side.recipe.scaler = settings_.scaler.value_or("bicubic");
      side.recipe.range = range_of(side.info);
    }
    distorted_.recipe.may_change = true;
    match_scans();
    match_colours();
    finish(reference_);
    finish(distorted_);
    return match_;
  }

 private:
  void check_transfers() const {
    const bool reference_hdr = reference_.info.colour.hdr();
    const SourceInfo& hdr = (reference_hdr ? reference_ : distorted_).info;
    const SourceInfo& other = (reference_hdr ? distorted_ : reference_).info;
    if (!hdr.colour.hdr() || other.colour.transfer == hdr.colour.transfer) return;
    if (other.colour.transfer.empty() && other.format.depth > 8) {
      report_(diagnose(kTransferAssumed, hdr.path, hdr.colour.transfer, other.path));
      return;
    }
    fail(kTransfersDiffer, hdr.path, hdr.colour.transfer, other.path,
         other.colour.hdr() ? fmt::format("another kind of HDR ({})", other.colour.transfer) : "SDR");
  }

  void check_sizes() const {
    const Size wanted = reference_.size();
    const Size found = distorted_.size();
    if (wanted == found) return;
    const std::string both = fmt::format("{} and {}", reference_.describe(), distorted_.describe());
    const bool same_shape = std::abs(reference_.shape() / distorted_.shape() - 1) <= kShapeTolerance;
    const bool explained =
        same_shape && reference_.info.sample_aspect.value_or(1) != distorted_.info.sample_aspect.value_or(1);
    const bool distorted_larger = int64_t{found.width} * found.height > int64_t{wanted.width} * wanted.height;
    const bool looks_cropped = (wanted.width == found.width || wanted.height == found.height) && !explained;
    if (settings_.crop && !looks_cropped) {
      report_(diagnose(kNothingToCrop, both));
    }
    if (looks_cropped) {
      if (settings_.crop) {
        crop(distorted_larger ? distorted_ : reference_, distorted_larger ? wanted : found);
      } else if (!settings_.scaler) {
        fail(kLooksCropped, both);
      }
    } else if (!same_shape) {
      report_(diagnose(kShapesDiffer, both, reference_.shape(), distorted_.shape()));
    } else if (distorted_larger && !explained) {
      report_(diagnose(kDistortedLarger, both));
    }
  }

  void crop(const Side& larger, const Size& size) const {
    const Format& format = larger.info.format;
    const bool sideways = format.width > size.width;
    const int length = sideways ? format.width : format.height;
    const int excess = length - (sideways ? size.width : size.height);
    const int grid =
        format.chroma == Chroma::k400 ? 1 : 1 << (sideways ? format.shift_x(1) : format.shift_y(1));

    // Codecs pad at the end, to whole blocks; bars lie on both sides.
    constexpr int kBlock = 16;
    const bool padded = excess < kBlock && length % kBlock == 0;
    const int offset = settings_.crop_offset.value_or(padded ? 0 : excess / 2 / grid * grid);
    if (offset > excess || offset % grid != 0) {
      fail(kBadCropOffset, offset, larger.info.path, grid, excess);
    }
    larger.recipe.crop = {sideways ? offset : 0, sideways ? 0 : offset, size.width, size.height};
    report_(diagnose(kCropped, larger.info.path, format.width, format.height, size.width, size.height, offset,
                     sideways ? "left" : "top"));
  }

  void match_scans() const {
    const Side& interlaced = reference_.interlaced() ? reference_ : distorted_;
    const Side& other = reference_.interlaced() ? distorted_ : reference_;
    if (!interlaced.interlaced()) return;
    if (settings_.deinterlace) {
      deinterlace(interlaced, other);
      if (other.interlaced()) deinterlace(other, interlaced);
    } else if (other.info.scan == Scan::kProgressive) {
      fail(kOneInterlaced, interlaced.info.path, other.info.path);
    } else if (interlaced.scaled() || other.scaled()) {
      fail(kInterlacedAndScaled, interlaced.info.path);
    } else {
      report_(diagnose(kInterlaced, interlaced.info.path));
    }
  }

  void deinterlace(const Side& side, const Side& other) const {
    const std::optional<double> rate = side.info.frame_rate;
    const bool fields = !other.interlaced() && rate && other.info.frame_rate.value_or(0) > 1.5 * *rate;
    side.recipe.deinterlacing = fields ? Deinterlacing::kFields : Deinterlacing::kFrames;
    report_(diagnose(kDeinterlaced, side.info.path, fields ? "field" : "frame"));
  }

  void match_colours() {
    match_.colour = reference_.info.colour;
    if (reference_.info.rgb || distorted_.info.rgb) {
      leave_rgb();
    } else if (settings_.keep_colours) {
      distorted_.recipe.matrix = distorted_.info.colour.matrix;
    } else if (any_decoded_) {
      match_range();
      match_matrix();
    } else if (reference_.info.kind == distorted_.info.kind &&
               reference_.recipe.range != distorted_.recipe.range) {
      const bool full = reference_.recipe.range == Range::kFull;
      report_(diagnose(kRangesDiffer, (full ? reference_ : distorted_).info.path,
                       (full ? distorted_ : reference_).info.path));
    }
  }

  void leave_rgb() {
    const SourceInfo& other = (reference_.info.rgb ? distorted_ : reference_).info;
    Colour& colour = match_.colour;
    colour.range = other.rgb ? Range::kLimited : range_of(other);
    colour.matrix = other.rgb ? "bt709" : other.colour.matrix;
    if (colour.matrix.empty()) {
      colour.matrix = "smpte170m";
      report_(diagnose(kMatrixAssumed, other.path));
    }
    require_convertible(colour.matrix, other);
    for (const Side& side : {reference_, distorted_}) {
      if (!side.info.rgb) continue;
      side.recipe.range = colour.range;
      side.recipe.matrix = colour.matrix;
      report_(diagnose(kRgbConverted, side.info.path, colour.matrix, name_of(colour.range)));
    }
  }

  void match_range() const {
    const Range range = reference_.recipe.range;
    if (range == distorted_.recipe.range) return;
    report_(
        diagnose(kRangeConverted, distorted_.info.path, name_of(distorted_.recipe.range), name_of(range)));
    distorted_.recipe.range = range;
    for (const Side& side : {reference_, distorted_}) {
      if (side.info.kind != Kind::kRaw) continue;
      report_(diagnose(kRangeAssumed, side.info.path));
    }
  }

  void match_matrix() const {
    const std::string& wanted = reference_.info.colour.matrix;
    const std::string& found = distorted_.info.colour.matrix;
    if (distorted_.info.format.chroma == Chroma::k400 || reference_.info.format.chroma == Chroma::k400)
      return;
    distorted_.recipe.matrix = wanted;
    if (!matrices_differ(wanted, found)) return;
    require_convertible(wanted, reference_.info);
    require_convertible(found, distorted_.info);
    report_(diagnose(kMatrixConverted, distorted_.info.path, found, wanted));
  }

  static void require_convertible(const std::string& matrix, const SourceInfo& info) {
    if (!matrix_family(matrix).empty()) return;
    fail(kUnknownMatrix, info.path, matrix);
  }

  void finish(const Side& side) const {
    const SourceInfo& info = side.info;
    Recipe& recipe = side.recipe;
    const Format& format = recipe.format;
    const bool resampled = side.scaled() || info.rgb || recipe.range != range_of(info) ||
                           matrices_differ(recipe.matrix, info.colour.matrix) ||
                           (info.format.chroma != format.chroma && info.format.chroma != Chroma::k400);
    recipe.filtered = resampled || recipe.crop || recipe.deinterlacing != Deinterlacing::kNone;
    recipe.repeat_top_bits = recipe.range == Range::kFull && !settings_.widen_by_shift_only;
    if (side.scaled()) {
      report_(diagnose(kScaled, info.path, side.size().width, side.size().height, format.width, format.height,
                       recipe.scaler));
    }
    if (info.format.chroma != format.chroma) {
      report_(diagnose(kChromaConverted, info.path, name_of(info.format.chroma), name_of(format.chroma)));
    }
    if (info.format.depth == format.depth) return;
    const std::string_view shift =
        recipe.repeat_top_bits ? "by a left shift that repeats luma's top bits" : "by a left shift";
    report_(diagnose(kDepthConverted, info.path, info.format.depth, format.depth,
                     resampled ? "in the same step" : shift));
  }

  const InputSettings& settings_;
  const WarningSink& report_;
  Match match_;
  Side reference_;
  Side distorted_;
  bool any_decoded_;
};

}  // namespace

Match match_videos(const SourceInfo& reference, const SourceInfo& distorted, const InputSettings& settings,
                   int least_depth, const WarningSink& report) {
  return Matcher(reference, distorted, settings, report).decide(least_depth);
}

}  // namespace lockstep::video
