// Gathers 16-bit words from the lanes of two vectors. Include it after hwy/highway.h.
#if defined(LOCKSTEP_SIMD_WEAVE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LOCKSTEP_SIMD_WEAVE_INL_H
#undef LOCKSTEP_SIMD_WEAVE_INL_H
#else
#define LOCKSTEP_SIMD_WEAVE_INL_H
#endif

#include "simd/vectors-inl.h"

#if LOCKSTEP_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace lockstep::HWY_NAMESPACE {

template <int kBits>
HWY_INLINE V32 shift_right_unsigned(V32 value) {
  return BitCast(d32, ShiftRight<kBits>(BitCast(du32, value)));
}

// Puts bits kFrom to kFrom + 15 of each lane of `even` and of `odd` into alternate words.
template <int kFrom>
HWY_INLINE V16 weave(V32 even, V32 odd) {
  if constexpr (kLanes == 16 && kFrom % 16 == 0) {
    // AVX-512 shuffles and blends in one step.
    const Repartition<uint8_t, decltype(d32)> d8;
    const auto swap_words = Dup128VecFromValues(d8, 2, 3, 0, 1, 6, 7, 4, 5, 10, 11, 8, 9, 14, 15, 12, 13);
    const auto moved = TableLookupBytes(BitCast(d8, kFrom == 0 ? odd : even), swap_words);
    const auto places = Dup128MaskFromMaskBits(d8, kFrom == 0 ? 0xCCCC : 0x3333);
    return BitCast(d16, IfThenElse(places, moved, BitCast(d8, kFrom == 0 ? even : odd)));
  }
  if constexpr (HWY_ARCH_ARM && kFrom == 16) return InterleaveOdd(d16, BitCast(d16, even), BitCast(d16, odd));
  if constexpr (HWY_ARCH_ARM) {
    const auto lowered = [](V32 lanes) HWY_ATTR { return BitCast(d16, shift_right_unsigned<kFrom>(lanes)); };
    return InterleaveEven(d16, lowered(even), lowered(odd));
  }
  if constexpr (kFrom > 0) even = shift_right_unsigned<kFrom>(even);
  if constexpr (kFrom < 16) odd = ShiftLeft<16 - kFrom>(odd);
  return OddEven(BitCast(d16, odd), BitCast(d16, even));
}

}  // namespace lockstep::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
