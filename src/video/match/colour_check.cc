#include "video/match/colour_check.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/fail.h"
#include "video/convert/recipe.h"
#include "video/match/messages.h"

namespace lockstep::video {
namespace {

// Luma is an 8-bit level, and chroma is in 8-bit levels from neutral grey.
struct Ycc {
  double y;
  double cb;
  double cr;
};

struct Matrix {
  std::string_view family;
  // These are the weights of red and blue in luma, Kr and Kb.
  double red;
  double blue;
};
constexpr std::array<Matrix, 3> kMatrices{
    {{"bt601", 0.299, 0.114}, {"bt709", 0.2126, 0.0722}, {"bt2020", 0.2627, 0.0593}}};

constexpr double kNeutralChroma = 128;
constexpr double kBlack = 16;
// Limited range uses these fractions of the full range.
constexpr double kLumaShare = 219.0 / 255;
constexpr double kChromaShare = 224.0 / 255;

Ycc change_range(const Ycc& colour, Range to) {
  if (to == Range::kLimited)
    return {kBlack + colour.y * kLumaShare, colour.cb * kChromaShare, colour.cr * kChromaShare};
  return {std::clamp((colour.y - kBlack) / kLumaShare, 0.0, 255.0), colour.cb / kChromaShare,
          colour.cr / kChromaShare};
}

// This ignores the range, since luma and chroma have nearly the same scale in both ranges.
Ycc change_matrix(const Ycc& colour, const Matrix& from, const Matrix& to, bool swap_red_and_blue) {
  double red = colour.y + 2 * (1 - from.red) * colour.cr;
  double blue = colour.y + 2 * (1 - from.blue) * colour.cb;
  const double green = (colour.y - from.red * red - from.blue * blue) / (1 - from.red - from.blue);
  if (swap_red_and_blue) std::swap(red, blue);
  const double luma = to.red * red + to.blue * blue + (1 - to.red - to.blue) * green;
  return {luma, (blue - luma) / (2 * (1 - to.blue)), (red - luma) / (2 * (1 - to.red))};
}

Ycc cell_of(const ColourSample& sample, int cell) {
  return {static_cast<double>(sample.luma[cell]), sample.chroma[0][cell] - kNeutralChroma,
          sample.chroma[1][cell] - kNeutralChroma};
}

Range assumed_range(const SourceInfo& video) { return std::max(video.colour.range, Range::kLimited); }
Range opposite(Range range) { return range == Range::kFull ? Range::kLimited : Range::kFull; }
std::string_view flag_side(Side side) { return side == Side::kReference ? "ref" : "dist"; }

struct Suspect {
  Side side;
  const SourceInfo& video;

  Interpretation& interpretation(Match& match) const {
    return side == Side::kReference ? match.reference : match.distorted;
  }
};

void reinterpret_range(const ColourMismatch& mismatch, const std::array<Suspect, 2>& videos, Match& match) {
  // A video that shows too much contrast is full range but was taken for limited, and vice versa.
  const auto explains = [&](const Suspect& suspect) {
    const Range shown =
        suspect.side == Side::kReference ? mismatch.reference_range : mismatch.distorted_range;
    return !suspect.video.rgb && assumed_range(suspect.video) != shown;
  };
  const auto* suspect = std::ranges::find_if(videos, [&](const Suspect& each) {
    return explains(each) && each.video.colour.range == Range::kUnknown;
  });
  if (suspect == videos.end()) suspect = std::ranges::find_if(videos, explains);
  if (suspect == videos.end()) return;
  const SourceInfo& video = suspect->video;
  const Range range = opposite(assumed_range(video));
  if (video.colour.range != Range::kUnknown)
    fail(kRangeContradicted, video.path, name_of(video.colour.range), name_of(range),
         flag_side(suspect->side));
  suspect->interpretation(match).range = range;
  match.findings.push_back({diagnose(kRangeInferred, video.path, flag_side(suspect->side)), suspect->side});
}

void reinterpret_matrix(const ColourMismatch& mismatch, const std::array<Suspect, 2>& videos, Match& match) {
  const auto shown = [&](const Suspect& suspect) -> const std::string& {
    return suspect.side == Side::kReference ? mismatch.reference_matrix : mismatch.distorted_matrix;
  };
  // If the videos differ only since one was converted to the other's matrix, a tag must be wrong.
  const bool converted = matrices_differ(videos[0].video.colour.matrix, videos[1].video.colour.matrix);
  for (const Suspect& suspect : videos) {
    const std::string& tag = suspect.video.colour.matrix;
    if (suspect.video.rgb || tag.empty() || (!converted && matrix_family(tag) == shown(suspect))) continue;
    fail(kMatrixContradicted, suspect.video.path, tag,
         converted ? videos[1].video.colour.matrix : matrix_tag(shown(suspect)), flag_side(suspect.side));
  }
  for (const Suspect& suspect : videos) {
    if (suspect.video.rgb || !suspect.video.colour.matrix.empty()) continue;
    suspect.interpretation(match).matrix = matrix_tag(shown(suspect));
    match.findings.push_back(
        {diagnose(kMatrixInferred, suspect.video.path, matrix_tag(shown(suspect)), flag_side(suspect.side)),
         suspect.side});
  }
}

}  // namespace

void ColourCheck::Regression::add(double seen_difference, double predicted_difference) {
  seen += seen_difference * seen_difference;
  predicted += predicted_difference * predicted_difference;
  products += seen_difference * predicted_difference;
}

ColourCheck::ColourCheck(Suspects suspects) : without_chroma_(suspects.without_chroma) {
  for (const char* family : {"bt601", "bt709"}) {
    if (suspects.channel_order)
      hypotheses_.push_back(
          {{.reference_matrix = family, .distorted_matrix = family, .swaps_red_and_blue = true}});
  }
  if (!suspects.tags) return;
  for (const Range range : {Range::kLimited, Range::kFull}) hypotheses_.push_back({{opposite(range), range}});
  for (const Matrix& from : kMatrices) {
    for (const Matrix& to : kMatrices) {
      if (&from == &to) continue;
      hypotheses_.push_back(
          {{.reference_matrix = std::string(from.family), .distorted_matrix = std::string(to.family)}});
    }
  }
}

void ColourCheck::add(const ColourSample& reference, const ColourSample& distorted) {
  ++samples_;
  for (Hypothesis& hypothesis : hypotheses_) {
    const ColourMismatch& mismatch = hypothesis.mismatch;
    const auto* from = std::ranges::find(kMatrices, mismatch.reference_matrix, &Matrix::family);
    const auto* to = std::ranges::find(kMatrices, mismatch.distorted_matrix, &Matrix::family);
    for (int cell = 0; cell < kThumbnailCells; ++cell) {
      Ycc source = cell_of(reference, cell);
      Ycc seen = cell_of(distorted, cell);
      if (without_chroma_) source.cb = source.cr = seen.cb = seen.cr = 0;
      const Ycc predicted = from != kMatrices.end()
                                ? change_matrix(source, *from, *to, mismatch.swaps_red_and_blue)
                                : change_range(source, mismatch.distorted_range);
      hypothesis.luma.add(seen.y - source.y, predicted.y - source.y);
      hypothesis.chroma.add(seen.cb - source.cb, predicted.cb - source.cb);
      hypothesis.chroma.add(seen.cr - source.cr, predicted.cr - source.cr);
    }
  }
  for (int cell = 0; cell < kThumbnailCells; ++cell) {
    const double x = reference.luma[cell];
    const double y = distorted.luma[cell];
    line_ = {line_.x + x, line_.y + y, line_.xx + x * x, line_.xy + x * y, line_.yy + y * y};
  }
}

bool ColourCheck::explains(const Hypothesis& hypothesis) const {
  // Rounding and a converter's bias leave this mean squared error.
  constexpr double kRounding = 0.5;
  const double cells = static_cast<double>(samples_) * kThumbnailCells;
  const bool of_range = hypothesis.mismatch.reference_matrix.empty();
  const Regression& luma = hypothesis.luma;
  const Regression& chroma = hypothesis.chroma;

  // The predicted difference must be visible, match the observed one in size, and leave little unexplained.
  // The effects are mean squares of luma, in 8-bit levels.
  constexpr double kLeastRangeEffect = 4;
  constexpr double kLeastMatrixEffect = 1;
  constexpr double kRangeTolerance = 0.12;
  constexpr double kMatrixTolerance = 0.25;
  constexpr double kSeenPerUnexplained = 3;
  const double least_effect = of_range ? kLeastRangeEffect : kLeastMatrixEffect;
  const double tolerance = of_range ? kRangeTolerance : kMatrixTolerance;
  if (luma.predicted < least_effect * cells || std::abs(luma.products / luma.predicted - 1) > tolerance)
    return false;
  if (luma.residual() > luma.seen / kSeenPerUnexplained) return false;

  // A change of contrast or brightness can resemble a mismatch, but a free line then fits clearly better.
  constexpr double kClearlyBetter = 1.5;
  const double variance = line_.xx - line_.x * line_.x / cells;
  const double covariance = line_.xy - line_.x * line_.y / cells;
  const double line_residual =
      line_.yy - line_.y * line_.y / cells - covariance * covariance / std::max(variance, 1.0);
  if (luma.residual() > kClearlyBetter * line_residual + kRounding * cells) return false;

  // On a flat picture, any offset would look like some mismatch.
  constexpr double kLeastVariance = 25;
  if (variance < kLeastVariance * cells) return false;

  // A poor encode loses saturation, so chroma need only roughly agree, with more tolerance the poorer the
  // encode is.
  constexpr double kLeastChromaShare = 0.4;
  constexpr double kMostChromaShare = 1.9;
  const double least_share = kLeastChromaShare - 2 * line_residual / luma.seen;
  const double share = chroma.products / chroma.predicted;
  return chroma.predicted < kRounding * cells || (share > least_share && share < kMostChromaShare);
}

std::optional<ColourMismatch> ColourCheck::mismatch() const {
  const Hypothesis* best = nullptr;
  const auto cost = [](const Hypothesis& hypothesis) {
    // BT.2020 is close to BT.709 and far rarer, so it must fit clearly better to be chosen.
    const ColourMismatch& mismatch = hypothesis.mismatch;
    constexpr double kRarePenalty = 1.5;
    const bool rare = mismatch.reference_matrix == "bt2020" || mismatch.distorted_matrix == "bt2020";
    return (hypothesis.luma.residual() + hypothesis.chroma.residual()) * (rare ? kRarePenalty : 1);
  };
  for (const Hypothesis& hypothesis : hypotheses_) {
    if (samples_ > 0 && explains(hypothesis) && (best == nullptr || cost(hypothesis) < cost(*best)))
      best = &hypothesis;
  }
  return best != nullptr ? std::optional(best->mismatch) : std::nullopt;
}

void reinterpret_colours(const ColourMismatch& mismatch, const SourceInfo& reference,
                         const SourceInfo& distorted, Match& match) {
  if (mismatch.swaps_red_and_blue) fail(kChannelsSwapped, distorted.path, reference.path);
  // The distorted video comes first, since it is the likelier to have lost or changed a tag.
  const Suspect of_distorted{Side::kDistorted, distorted};
  const Suspect of_reference{Side::kReference, reference};
  if (mismatch.reference_matrix.empty()) {
    reinterpret_range(mismatch, {of_distorted, of_reference}, match);
  } else {
    reinterpret_matrix(mismatch, {of_distorted, of_reference}, match);
  }
}

}  // namespace lockstep::video
