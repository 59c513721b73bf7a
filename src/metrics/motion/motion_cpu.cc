// Integer motion with Highway, in tiles that stay in the first-level cache. Even and odd columns are kept
// apart, so that a pixel's neighbours are in its own lane or the next. Content does not change the time.
#include <algorithm>
#include <cstdint>

#include "core/arithmetic.h"
#include "core/borders.h"
#include "metrics/motion/motion.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "metrics/motion/motion_cpu.cc"
#include <hwy/foreach_target.h>
// The rest of Highway must follow foreach_target.h.
#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include "simd/taps-inl.h"

#if LOCKSTEP_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace lockstep::HWY_NAMESPACE {
namespace {

using motion::kCentreTap;
using motion::kInnerTap;
using motion::kOuterTap;

constexpr int kRadius = 2;
constexpr int kTileWidth = 512;
constexpr int kTileHeight = 8;
constexpr int kInputRows = kTileHeight + 2 * kRadius;
// Each step takes this many columns.
constexpr int kStep = 2 * kLanes;

// The sum needs 33 bits. Dropping its lowest bit first changes no rounding, and only one tap is odd.
template <int kShift>
HWY_INLINE V32 smooth_wide(V32 outer_sum, V32 inner_sum, V32 centre) {
  V32 half = ShiftRight<1>(Mul(outer_sum, Set(d32, kOuterTap)));
  half = Add(half, Mul(inner_sum, Set(d32, kInnerTap / 2)));
  half = Add(half, Mul(centre, Set(d32, kCentreTap / 2)));
  return ShiftRight<kShift - 1>(Add(half, Set(d32, 1 << (kShift - 2))));
}

// What the vertical pass leaves of a tile, by row and by parity of the column.
class Columns {
 public:
  // Place 0 has the first two columns that the pass read. A vector may overhang at either end.
  int32_t* row(int y, int parity) { return values_[y][parity] + kLanes; }

  // Columns count from the first that the pass read.
  void copy_column(int from, int to) {
    for (int y = 0; y < kTileHeight; ++y) row(y, to & 1)[to >> 1] = row(y, from & 1)[from >> 1];
  }

 private:
  alignas(64) int32_t values_[kTileHeight][2][kTileWidth / 2 + 2 * kLanes]{};
};

// Runs the vertical pass over kStep columns, for differences that fit a word. samples_at(picture, y) loads
// the samples.
template <class SamplesAt>
HWY_INLINE void smooth_words_down(SamplesAt samples_at, int depth, Columns& columns, int place) {
  const V32 rounding = Set(d32, 1 << (depth - 1));
  constexpr int kTaps[2][6] = {{kOuterTap, kInnerTap, kCentreTap, kInnerTap, kOuterTap, 0},
                               {0, kOuterTap, kInnerTap, kCentreTap, kInnerTap, kOuterTap}};
  // Each lane has the differences of two rows.
  WordPairs pairs[kInputRows / 2][2];
  UNROLL
  for (int pair = 0; pair < kInputRows / 2; ++pair) {
    const V32 upper = BitCast(d32, Sub(samples_at(0, 2 * pair), samples_at(1, 2 * pair)));
    const V32 lower = BitCast(d32, Sub(samples_at(0, 2 * pair + 1), samples_at(1, 2 * pair + 1)));
    pairs[pair][0] = WordPairs::woven<0>(upper, lower);
    pairs[pair][1] = WordPairs::woven<16>(upper, lower);
    if (pair < kRadius) continue;
    UNROLL
    for (int i = 0; i < 4; ++i) {
      const int first = pair - kRadius;
      V32 sum = rounding;
      UNROLL
      for (size_t k = 0; k < 3; ++k)
        sum = pairs[first + k][i % 2].mul_add(kTaps[i / 2][2 * k], kTaps[i / 2][2 * k + 1], sum);
      Store(ShiftRightSame(sum, depth), d32, columns.row(2 * first + i / 2, i % 2) + place);
    }
  }
}

// Runs the vertical pass for 16-bit samples, whose differences do not fit a word.
template <class SamplesAt>
HWY_INLINE void smooth_deep_down(SamplesAt samples_at, Columns& columns, int place) {
  for (int parity = 0; parity < 2; ++parity) {
    const auto widened = [&](V16 samples) HWY_ATTR {
      return BitCast(d32, And(ShiftRightSame(BitCast(du32, samples), 16 * parity), Set(du32, 0xFFFF)));
    };
    V32 rows[kInputRows];
    for (int y = 0; y < kInputRows; ++y) rows[y] = Sub(widened(samples_at(0, y)), widened(samples_at(1, y)));
    for (int y = 0; y < kTileHeight; ++y) {
      Store(smooth_wide<16>(Add(rows[y], rows[y + 4]), Add(rows[y + 1], rows[y + 3]), rows[y + 2]), d32,
            columns.row(y, parity) + place);
    }
  }
}

// Runs the horizontal pass over `width` columns from `place` on, and returns the sum of the magnitudes.
HWY_NOINLINE uint32_t sum_along(Columns& columns, int place, int width, int height) {
  V32 total = Zero(d32);
  for (int y = 0; y < height; ++y) {
    const int32_t* even = columns.row(y, 0) + place;
    const int32_t* odd = columns.row(y, 1) + place;
    for (int x = 0; x < width; x += kStep, even += kLanes, odd += kLanes) {
      const V32 v[6] = {LoadU(d32, even - 1), LoadU(d32, odd - 1),  LoadU(d32, even),
                        LoadU(d32, odd),      LoadU(d32, even + 1), LoadU(d32, odd + 1)};
      V32 of_even = Abs(smooth_wide<16>(Add(v[0], v[4]), Add(v[1], v[3]), v[2]));
      V32 of_odd = Abs(smooth_wide<16>(Add(v[1], v[5]), Add(v[2], v[4]), v[3]));
      if (HWY_UNLIKELY(x + kStep > width)) {
        of_even = IfThenElseZero(FirstN(d32, (width - x + 1) / 2), of_even);
        of_odd = IfThenElseZero(FirstN(d32, (width - x) / 2), of_odd);
      }
      total = Add(total, Add(of_even, of_odd));
    }
  }
  // The sum fits, since it has at most 2^12 terms below 2^16.
  return ReduceSum(du32, BitCast(du32, total));
}

template <class Sample>
class MotionKernel final : public CpuKernel<MotionMeasure> {
 public:
  explicit MotionKernel(const Format& format)
      : width_(format.width), height_(format.height), depth_(format.depth) {}

  void run(const Picture& newer, std::span<const Picture> others,
           std::span<MotionMeasure::Sums> sums) override {
    for (int top = 0; top < height_; top += kTileHeight) {
      for (int i = 0; i < kInputRows + kTileHeight; ++i) {
        const int y = mirror(std::min(top - kRadius + i, height_ - 1 + kRadius), height_);
        rows_[0][i] = others[0].plane(0).row<const Sample>(y);
        rows_[1][i] = newer.plane(0).row<const Sample>(y);
      }
      for (int left = 0; left < width_; left += kTileWidth) {
        sums[0].absolute_differences += sum_tile(left, std::min(kTileHeight, height_ - top));
      }
    }
  }

 private:
  uint32_t sum_tile(int left, int height) {
    const int right = std::min(left + kTileWidth, width_);
    const int first = std::max(left - kRadius, 0);
    smooth_down(first, std::min(right + kRadius, width_));
    for (int x = left - kRadius; x < 0; ++x) columns_.copy_column(mirror(x, width_), x);
    for (int x = width_; x < right + kRadius; ++x) columns_.copy_column(mirror(x, width_) - first, x - first);
    return sum_along(columns_, (left - first) / 2, right - left, height);
  }

  HWY_NOINLINE HWY_FLATTEN void smooth_down(int first, int end) {
    const int depth = sizeof(Sample) == 1 ? 8 : depth_;
    const int width = width_;
    const auto smooth = [&](int x, auto samples_at) HWY_ATTR {
      if (depth == 16) {
        smooth_deep_down(samples_at, columns_, (x - first) / 2);
      } else {
        smooth_words_down(samples_at, depth, columns_, (x - first) / 2);
      }
    };
    int x = first;
    for (; x < end && x + kStep <= width; x += kStep) {
      smooth(x, [&](int picture, int y) HWY_ATTR {
        if (y >= 2 * kRadius) hwy::Prefetch(rows_[picture][y + kTileHeight] + x);
        return load_samples(rows_[picture][y] + x);
      });
    }
    if (x >= end) return;
    Sample tails[2][kInputRows][kStep]{};
    for (int i = 0; i < 2 * kInputRows; ++i)
      std::copy_n(rows_[i % 2][i / 2] + x, width - x, tails[i % 2][i / 2]);
    smooth(x, [&](int picture, int y) HWY_ATTR { return load_samples(tails[picture][y]); });
  }

  Columns columns_;
  // Points to the rows of this band and the next, first in the older picture and then in the newer.
  const Sample* rows_[2][kInputRows + kTileHeight]{};
  int width_;
  int height_;
  int depth_;
};

}  // namespace

std::unique_ptr<CpuKernel<MotionMeasure>> make_motion_kernel(const Format& format) {
  if (format.depth > 8) return std::make_unique<MotionKernel<uint16_t>>(format);
  return std::make_unique<MotionKernel<uint8_t>>(format);
}

}  // namespace lockstep::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace lockstep {

std::unique_ptr<CpuKernel<MotionMeasure>> MotionMeasure::cpu(const Job<MotionMeasure>& job,
                                                             simd::Target target) {
  using Make = std::unique_ptr<CpuKernel<MotionMeasure>>(const Format&);
  return LOCKSTEP_FOR_TARGET(Make, make_motion_kernel, target)(job.format);
}

}  // namespace lockstep
#endif
