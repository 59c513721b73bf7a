#include "app/python/sample_check.h"

#include <algorithm>
#include <bit>

#include "app/python/messages.h"
#include "app/python/misreading.h"
#include "core/out_of_range.h"
#include "core/usage_error.h"
#include "video/match/geometry.h"

namespace lockstep::python {
namespace {

// Samples that leave this many top bits empty fill a quarter of their range at most.
constexpr int kSuspectSpareBits = 2;

[[noreturn]] void refuse(const Diagnostic& diagnostic) {
  throw UsageError(Error(std::errc::invalid_argument, diagnostic));
}

bool may_be_misread(const ArrayVideo& video) {
  if (video.format().chroma == Chroma::k400)
    return video.marking() == Marking::kNone && video.format().height % 3 == 0;
  return video.marking() == Marking::kTuple && video.format().chroma == Chroma::k444;
}

}  // namespace

SampleCheck::SampleCheck(const ArrayVideo& first, bool as_is)
    : name_(first.name()),
      format_(first.format()),
      as_is_(as_is),
      packing_in_doubt_(!as_is && may_be_misread(first)),
      depth_in_doubt_(!as_is && !first.is_rgb() && format_.depth >= 8 + kSuspectSpareBits) {}

void SampleCheck::look_at(const ArrayVideo& array, int64_t frame, uint32_t index) {
  if (!has_doubts()) return;
  if (!maker_) maker_.emplace(format_, video::Destination());
  const Picture picture =
      maker_->on_host(maker_->make(array, frame, index, FrameMaker::Arrays::kLasting).picture);
  if (packing_in_doubt_) look_at_packing(picture);
  if (depth_in_doubt_) look_at_depth(picture);
  if (!has_doubts()) maker_.reset();
}

// One frame that looks right clears a video, whereas several must look wrong before it is refused.
void SampleCheck::look_at_packing(const Picture& picture) {
  constexpr int kEnoughFrames = 5;
  if (video::is_flat(picture)) return;
  misreading_.reset();
  if (format_.chroma == Chroma::k444) {
    if (has_rgb_planes(picture)) misreading_ = diagnose(kRgbAsYuv, name_);
  } else if (const std::optional<std::string_view> packing = stacked_packing(picture)) {
    misreading_ = diagnose(kStackedPlanes, name_, format_.height / 3 * 2, *packing);
  }
  packing_in_doubt_ = misreading_.has_value();
  if (misreading_ && ++misread_frames_ >= kEnoughFrames) refuse(*misreading_);
}

// A video may begin in the dark, so a wrong bit depth can be reported only at its end.
void SampleCheck::look_at_depth(const Picture& picture) {
  const auto row_of = [&](int plane, int y) {
    return std::span<const uint16_t>(picture.plane(plane).row<uint16_t>(y), picture.width(plane));
  };
  for (int plane = format_.planes() - 1; plane >= 0; --plane) {
    for (int y = 0; y < picture.height(plane) && depth_in_doubt_; ++y) {
      bits_used_ |= bits_used(row_of(plane, y));
      depth_in_doubt_ = bits_used_ >> (format_.depth - kSuspectSpareBits) == 0;
    }
  }
  // Compression leaves some samples a little below black, which is 16 in 8 bits.
  const int well_below_black = 12 << (format_.depth - 8);
  for (int y = 0; y < format_.height && depth_in_doubt_; ++y) {
    const std::span<const uint16_t> row = row_of(0, y);
    below_black_ += std::ranges::count_if(row, [&](uint16_t sample) { return sample < well_below_black; });
    luma_samples_ += row.size();
    has_picture_ |= std::ranges::count(row, row_of(0, 0).front()) != std::ssize(row);
  }
}

FrameMaker::Judge SampleCheck::judge_of(const ArrayVideo& array, uint32_t index) {
  if (!array.is_rgb()) return {};
  return [this, index, samples = array.rgb_samples(0)](const scale::RgbCensus& census) {
    if (census.undefined > 0) fail_usage(kRgbUndefined, name_, index, census.undefined);
    if (census.clipped > 0 && samples.type < scale::kFloat16)
      fail_usage(kRgbOutOfRange, name_, index, census.clipped, samples.quantiser.high);
    const std::scoped_lock lock(mutex_);
    rgb_ = samples;
    censuses_.resize(std::max<size_t>(censuses_.size(), index + size_t{1}));
    censuses_[index] = census;
  };
}

std::vector<Diagnostic> SampleCheck::conclude(bool is_reference) {
  if (misreading_) refuse(*misreading_);
  const std::scoped_lock lock(mutex_);
  return censuses_.empty() ? conclude_depth() : conclude_rgb(is_reference);
}

// The depth is surely wrong if there is chroma, which lies around the middle of its range however dark the
// video is, or if luma falls well below black.
std::vector<Diagnostic> SampleCheck::conclude_depth() const {
  constexpr uint64_t kSamplesPerStray = 1000;
  if (!depth_in_doubt_ || !has_picture_) return {};
  const int used = std::max(8, (static_cast<int>(std::bit_width(bits_used_)) + 1) / 2 * 2);
  const std::string remedy = used == 8 ? "it as uint8" : fmt::format("bitdepth={}", used);
  if (format_.planes() > 1 || below_black_ * kSamplesPerStray > luma_samples_)
    fail_usage(kDepthUnused, name_, used, format_.depth, remedy);
  return {diagnose(kDepthDoubtful, name_, used, format_.depth, remedy)};
}

std::vector<Diagnostic> SampleCheck::conclude_rgb(bool is_reference) const {
  uint64_t samples = 0;
  uint64_t clipped = 0;
  bool has_picture = false;
  bool has_negatives = false;
  bool is_narrow = true;
  for (const std::optional<scale::RgbCensus>& census : censuses_) {
    if (!census) continue;
    samples += uint64_t{3} * format_.width * format_.height;
    clipped += census->clipped;
    has_picture |= census->above_zero > 0;
    has_negatives |= census->below_zero > 0;
    is_narrow &= census->beyond_narrow_range == 0;
  }
  std::vector<Diagnostic> warnings;
  const scale::Quantiser& range = rgb_.quantiser;
  const bool floats = rgb_.type >= scale::kFloat16;
  if (!as_is_ && has_picture && is_narrow && range.high >= (floats ? 255.0F : 1023.0F)) {
    Diagnostic unused = diagnose(kRgbRangeUnused, name_, floats ? 1 : 255, range.high,
                                 floats ? "data_range=1" : "bitdepth=8");
    // A neural network that is not trained yet may give such pictures, so a distorted video of floats gets
    // only a warning.
    if (is_reference || !floats) refuse(unused);
    unused.severity = Severity::kWarning;
    warnings.push_back(unused);
  }
  if (!as_is_ && has_picture && !has_negatives && range.low <= -range.high / 2)
    warnings.push_back(diagnose(kRgbNeverNegative, name_, range.low, range.high));
  constexpr double kMostPercentOfReference = 20;
  const double percent = 100 * static_cast<double>(clipped) / static_cast<double>(samples);
  if (!as_is_ && is_reference && percent > kMostPercentOfReference)
    fail_usage(kRgbMostlyClipped, percent, name_, range.low, range.high);
  if (clipped > 0) warnings.push_back(diagnose(kRgbClipped, clipped, name_, percent, range.low, range.high));
  return warnings;
}

}  // namespace lockstep::python
