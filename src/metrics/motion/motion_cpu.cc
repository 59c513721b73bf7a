// Integer motion with Highway. A row is smoothed in 16-bit lanes where its values fit, and else in 32-bit
// ones.
#include <array>
#include <cstdint>

#include "core/arithmetic.h"
#include "core/borders.h"
#include "metrics/motion/motion.h"
#include "simd/padded_row.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "metrics/motion/motion_cpu.cc"
#include <hwy/foreach_target.h>
// The rest of Highway must follow foreach_target.h.
#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include "simd/vectors-inl.h"

#if LOCKSTEP_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace lockstep::HWY_NAMESPACE {
namespace {

using motion::kCentreTap;
using motion::kInnerTap;
using motion::kOuterTap;

// The sum of two differences must fit a 16-bit lane.
constexpr int kMaxNarrowDepth = 14;

// The sum needs 33 bits. Dropping its lowest bit first changes no rounding, and only one tap is odd.
HWY_INLINE V32 smooth_wide(const V32 (&v)[5], int shift) {
  V32 half = ShiftRight<1>(Mul(Add(v[0], v[4]), Set(d32, kOuterTap)));
  half = Add(half, Mul(Add(v[1], v[3]), Set(d32, kInnerTap / 2)));
  half = Add(half, Mul(v[2], Set(d32, kCentreTap / 2)));
  return ShiftRightSame(Add(half, Set(d32, 1 << (shift - 2))), shift - 1);
}

template <class Sample>
class MotionKernel final : public CpuKernel<MotionMeasure> {
 public:
  explicit MotionKernel(const Format& format)
      : width_(format.width),
        height_(format.height),
        depth_(format.depth),
        differences_(5, format.width),
        narrow_(1, format.width),
        wide_(1, format.width) {}

  void run(const Picture& newer, std::span<const Picture> others,
           std::span<MotionMeasure::Sums> sums) override {
    const Plane& before = others[0].plane(0);
    const Plane& after = newer.plane(0);
    const bool narrow = depth_ <= kMaxNarrowDepth;
    for (int y = 0, subtracted = 0; y < height_; ++y) {
      for (; narrow && subtracted < std::min(y + 3, height_); ++subtracted)
        subtract(before, after, subtracted);
      sums[0].absolute_differences += narrow && narrow_columns(y) ? narrow_row() : wide_row(before, after, y);
    }
  }

 private:
  void subtract(const Plane& before, const Plane& after, int y) {
    const Sample* a = before.row<const Sample>(y);
    const Sample* b = after.row<const Sample>(y);
    const int ahead = std::min(y + 2, height_ - 1);
    const Sample* a_ahead = before.row<const Sample>(ahead);
    const Sample* b_ahead = after.row<const Sample>(ahead);
    int16_t* out = differences_.row(y % 5);
    const int width = width_;
    int x = 0;
    for (; x + 2 * kLanes <= width; x += 2 * kLanes) {
      hwy::Prefetch(a_ahead + x);
      hwy::Prefetch(b_ahead + x);
      Store(Sub(load_samples(a + x), load_samples(b + x)), d16, out + x);
    }
    Store(Sub(load_samples(a + x, width - x), load_samples(b + x, width - x)), d16, out + x);
  }

  // The vertical pass. False if a result does not fit 16 bits, as at a cut or a flash.
  bool narrow_columns(int y) {
    std::array<const int16_t*, 5> rows{};
    for (int k = 0; k < 5; ++k) rows[k] = differences_.row(mirror(y + k - 2, height_) % 5);
    const V16 side_taps = set_pair(kOuterTap, kInnerTap);
    const V16 centre_tap = set_pair(kCentreTap, 0);
    const V32 rounding = Set(d32, 1 << (depth_ - 1));
    const int depth = sizeof(Sample) == 1 ? 8 : depth_;
    int16_t* out = narrow_.row(0);
    V16 least = Zero(d16);
    V16 most = Zero(d16);
    for (int x = 0, width = width_; x < width; x += 2 * kLanes) {
      const V16 outer = Add(Load(d16, rows[0] + x), Load(d16, rows[4] + x));
      const V16 inner = Add(Load(d16, rows[1] + x), Load(d16, rows[3] + x));
      const V16 centre = Load(d16, rows[2] + x);
      const V32 lower =
          mul_add_pairs(InterleaveLower(d16, outer, inner), side_taps,
                        mul_add_pairs(InterleaveLower(d16, centre, centre), centre_tap, rounding));
      const V32 upper =
          mul_add_pairs(InterleaveUpper(d16, outer, inner), side_taps,
                        mul_add_pairs(InterleaveUpper(d16, centre, centre), centre_tap, rounding));
      const V16 saturated = ReorderDemote2To(d16, ShiftRightSame(lower, depth), ShiftRightSame(upper, depth));
      least = Min(least, saturated);
      most = Max(most, saturated);
      Store(saturated, d16, out + x);
    }
    return AllTrue(d16, And(Gt(least, Set(d16, INT16_MIN)), Lt(most, Set(d16, INT16_MAX))));
  }

  // The horizontal pass. Each load of a pair of columns serves an even and an odd output.
  uint64_t narrow_row() {
    int16_t* row = narrow_.row(0);
    narrow_.mirror_ends(row, 2);
    const V32 rounding = Set(d32, 1 << 15);
    V32 total = Zero(d32);
    for (int x = 0, width = width_; x < width; x += 2 * kLanes) {
      const V16 left = LoadU(d16, row + x - 2);
      const V16 middle = Load(d16, row + x);
      const V16 right = LoadU(d16, row + x + 2);
      V32 even = mul_add_pairs(left, set_pair(kOuterTap, kInnerTap), rounding);
      V32 odd = mul_add_pairs(left, set_pair(0, kOuterTap), rounding);
      even = mul_add_pairs(middle, set_pair(kCentreTap, kInnerTap), even);
      odd = mul_add_pairs(middle, set_pair(kInnerTap, kCentreTap), odd);
      even = mul_add_pairs(right, set_pair(kOuterTap, 0), even);
      odd = mul_add_pairs(right, set_pair(kInnerTap, kOuterTap), odd);
      if (HWY_UNLIKELY(x + 2 * kLanes > width)) {
        even = IfThenElseZero(FirstN(d32, (width - x + 1) / 2), even);
        odd = IfThenElseZero(FirstN(d32, (width - x) / 2), odd);
      }
      total = Add(total, Add(Abs(ShiftRight<16>(even)), Abs(ShiftRight<16>(odd))));
    }
    return ReduceSum(du32, BitCast(du32, total));  // at most 2^15 terms below 2^16
  }

  uint64_t wide_row(const Plane& before, const Plane& after, int y) {
    std::array<const Sample*, 5> a{};
    std::array<const Sample*, 5> b{};
    for (int k = 0; k < 5; ++k) {
      a[k] = before.row<const Sample>(mirror(y + k - 2, height_));
      b[k] = after.row<const Sample>(mirror(y + k - 2, height_));
    }
    int32_t* row = wide_.row(0);
    const int width = width_;
    V32 window[5];
    for (int x = 0; x < width; x += kLanes) {
      UNROLL
      for (int k = 0; k < 5; ++k)
        window[k] = Sub(load_widened(a[k] + x, width - x), load_widened(b[k] + x, width - x));
      Store(smooth_wide(window, depth_), d32, row + x);
    }
    wide_.mirror_ends(row, 2);
    V32 total = Zero(d32);
    for (int x = 0; x < width; x += kLanes) {
      UNROLL
      for (int k = 0; k < 5; ++k) window[k] = LoadU(d32, row + x + k - 2);
      total = Add(total, IfThenElseZero(first_lanes(width - x), Abs(smooth_wide(window, 16))));
    }
    return ReduceSum(du32, BitCast(du32, total));
  }

  int width_;
  int height_;
  int depth_;
  simd::PaddedRows<int16_t> differences_;  // a ring
  simd::PaddedRows<int16_t> narrow_;
  simd::PaddedRows<int32_t> wide_;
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
