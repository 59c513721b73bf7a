// The 64-bit products of 32-bit lanes. Include it after hwy/highway.h.
#if defined(LOCKSTEP_SIMD_WIDE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LOCKSTEP_SIMD_WIDE_INL_H
#undef LOCKSTEP_SIMD_WIDE_INL_H
#else
#define LOCKSTEP_SIMD_WIDE_INL_H
#endif

#include "simd/vectors-inl.h"

#if LOCKSTEP_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace lockstep::HWY_NAMESPACE {

// Half of a vector's lanes, as a widening multiplication takes them: the even or the odd ones on x86, and the
// lower or the upper ones on Arm.
#if HWY_ARCH_ARM
using Factors = int32x2_t;

HWY_INLINE Factors half_of(V32 lanes, int half) {
  return half == 0 ? vget_low_s32(lanes.raw) : vget_high_s32(lanes.raw);
}
HWY_INLINE Factors low_words(V64 products) { return vreinterpret_s32_u32(vmovn_u64(products.raw)); }
HWY_INLINE V64 mul_signed(Factors a, Factors b) { return V64(vreinterpretq_u64_s64(vmull_s32(a, b))); }
HWY_INLINE V64 mul_unsigned(Factors a, Factors b) {
  return V64(vmull_u32(vreinterpret_u32_s32(a), vreinterpret_u32_s32(b)));
}
#else
using Factors = V32;

HWY_INLINE Factors half_of(V32 lanes, int half) {
  return half == 0 ? lanes : BitCast(d32, ShiftRight<32>(BitCast(du64, lanes)));
}
HWY_INLINE Factors low_words(V64 products) { return BitCast(d32, products); }
HWY_INLINE V64 mul_signed(Factors a, Factors b) { return BitCast(du64, MulEven(a, b)); }
HWY_INLINE V64 mul_unsigned(Factors a, Factors b) { return MulEven(BitCast(du32, a), BitCast(du32, b)); }
#endif

// Takes bits kShift to kShift + 31 of the two halves' results, and puts them back in their lanes.
template <int kShift>
HWY_INLINE V32 merge_shifted(V64 first, V64 second) {
#if HWY_ARCH_ARM
  if constexpr (kShift == 32) return ConcatOdd(d32, BitCast(d32, second), BitCast(d32, first));
  return V32(vreinterpretq_s32_u32(vshrn_high_n_u64(vshrn_n_u64(first.raw, kShift), second.raw, kShift)));
#else
  if constexpr (kShift == 32) return InterleaveOdd(d32, BitCast(d32, first), BitCast(d32, second));
  return OddEven(BitCast(d32, ShiftLeft<32 - kShift>(second)), BitCast(d32, ShiftRight<kShift>(first)));
#endif
}

// Returns bits kShift to kShift + 31 of a * b + offset, all taken as unsigned.
template <int kShift>
HWY_INLINE V32 mul_shifted(V32 a, V32 b, uint64_t offset) {
  const V64 offsets = Set(du64, offset);
#if HWY_ARCH_ARM
  const uint32x4_t left = BitCast(du32, a).raw;
  const uint32x4_t right = BitCast(du32, b).raw;
  const uint64x2_t lower = vmull_u32(vget_low_u32(left), vget_low_u32(right));
  const uint64x2_t upper = vmull_high_u32(left, right);
  if constexpr (kShift == 32)
    return V32(vreinterpretq_s32_u32(vaddhn_high_u64(vaddhn_u64(lower, offsets.raw), upper, offsets.raw)));
  return merge_shifted<kShift>(Add(V64(lower), offsets), Add(V64(upper), offsets));
#else
  return merge_shifted<kShift>(Add(mul_unsigned(a, b), offsets),
                               Add(mul_unsigned(half_of(a, 1), half_of(b, 1)), offsets));
#endif
}

}  // namespace lockstep::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
