// Adding up the squares of one row.
#if defined(LOCKSTEP_PSNR_SQUARES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LOCKSTEP_PSNR_SQUARES_INL_H
#undef LOCKSTEP_PSNR_SQUARES_INL_H
#else
#define LOCKSTEP_PSNR_SQUARES_INL_H
#endif

#include <cstdint>

#include "simd/vectors-inl.h"

#if LOCKSTEP_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace lockstep::psnr::HWY_NAMESPACE {

using namespace lockstep::HWY_NAMESPACE;

// The squares' low and high words are summed apart. A row has at most 2^15 of them, so 32 bits hold each sum.
template <class Sample>
class RowSquares {
 public:
  HWY_INLINE RowSquares() : low_(Zero(du32)), high_(Zero(du32)) {}

  // With 8-bit samples the values may be negative; with 16-bit ones they are unsigned.
  HWY_INLINE void add(V16 values) {
    if constexpr (sizeof(Sample) == 1) {
      low_ = BitCast(du32, mul_add_pairs(values, values, BitCast(d32, low_)));
    } else {
      const auto wide = BitCast(du16, values);
      low_ = Add(low_, SumsOf2(Mul(wide, wide)));
      high_ = Add(high_, SumsOf2(MulHigh(wide, wide)));
    }
  }

  HWY_INLINE uint64_t total() const {
    return ReduceSum(du32, low_) + (uint64_t{ReduceSum(du32, high_)} << 16);
  }

 private:
  Vec<decltype(du32)> low_;
  Vec<decltype(du32)> high_;
};

}  // namespace lockstep::psnr::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
