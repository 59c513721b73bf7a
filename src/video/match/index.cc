#include "video/match/index.h"

#include <cmath>
#include <numeric>
#include <vector>

namespace lockstep::video {
namespace {

// This variance is added before normalising, so that the noise of a black frame is not amplified.
constexpr double kFlatVariance = 4;

// Sums of integers are exact, so every machine finds the same match.
int32_t sum_of_products(const Thumbnail& one, const Thumbnail& other) {
  int32_t sum = 0;
  for (int cell = 0; cell < kThumbnailCells; ++cell) sum += int16_t{one[cell]} * int16_t{other[cell]};
  return sum;
}

}  // namespace

Signature::Signature(const Thumbnail& thumbnail)
    : thumbnail_(thumbnail),
      sum_(std::accumulate(thumbnail.begin(), thumbnail.end(), 0)),
      squares_(sum_of_products(thumbnail, thumbnail)),
      scale_(static_cast<float>(1 / std::sqrt(centred(squares_, sum_) + kFlatVariance * kThumbnailCells))) {}

double product(const Signature& one, const Signature& other) {
  return one.centred(sum_of_products(one.thumbnail_, other.thumbnail_), other.sum_) * one.scale_ *
         other.scale_;
}

Fit Fit::of(const Step& reference, const Step& distorted) {
  const double now = product(reference.now, distorted.now);
  return {.distance = std::max((reference.now.energy() + distorted.now.energy()) / 2 - now, 0.0),
          .shared_change = now - product(reference.now, distorted.before) -
                           product(reference.before, distorted.now) +
                           product(reference.before, distorted.before),
          .distorted_change = 2 * video::distance(distorted.now, distorted.before),
          .reference_change = 2 * video::distance(reference.now, reference.before)};
}

double Fit::cosine() const {
  return shared_change / std::sqrt((distorted_change + kStillEnergy) * (reference_change + kStillEnergy));
}

void Index::add(const Thumbnail& thumbnail, double seconds) {
  if ((first_ + size_++) % kBlockFrames == 0) blocks_.emplace_back().reserve(kBlockFrames);
  blocks_.back().push_back({Signature(thumbnail), seconds});
}

void Index::drop_first(int64_t count) {
  count = std::min(count, size_);
  size_ -= count;
  first_ += count;
  blocks_.erase(blocks_.begin(), blocks_.begin() + first_ / kBlockFrames);
  first_ %= kBlockFrames;
}

double Index::period() const {
  if (size() < 2) return 0;
  std::vector<double> intervals;
  intervals.reserve(size() - 1);
  for (int64_t frame = 1; frame < size(); ++frame) intervals.push_back(seconds(frame) - seconds(frame - 1));
  const auto middle = intervals.begin() + std::ssize(intervals) / 2;
  std::ranges::nth_element(intervals, middle);
  return std::max(*middle, 0.0);
}

}  // namespace lockstep::video
