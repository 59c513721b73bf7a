// Transposing a square of vectors, with lanes of 32 or 64 bits.
#if defined(LOCKSTEP_SIMD_TRANSPOSE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LOCKSTEP_SIMD_TRANSPOSE_INL_H
#undef LOCKSTEP_SIMD_TRANSPOSE_INL_H
#else
#define LOCKSTEP_SIMD_TRANSPOSE_INL_H
#endif

#include "simd/vectors-inl.h"

#if LOCKSTEP_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace lockstep::HWY_NAMESPACE {

// Interleaves the first half of each group of kGroup vectors with its second half, across kGroup lanes.
template <int kGroup, class V, int kSide>
HWY_INLINE void shuffle(V (&block)[kSide]) {
  constexpr DFromV<V> kTag;
  V mixed[kSide];
  UNROLL
  for (int i = 0; i < kSide; i += 2) {
    const int first = i / kGroup * kGroup + i % kGroup / 2;
    const V low = block[first];
    const V high = block[first + kGroup / 2];
    mixed[i] = kGroup < kSide ? InterleaveLower(kTag, low, high) : InterleaveWholeLower(kTag, low, high);
    mixed[i + 1] = kGroup < kSide ? InterleaveUpper(kTag, low, high) : InterleaveWholeUpper(kTag, low, high);
  }
  UNROLL
  for (int i = 0; i < kSide; ++i) block[i] = mixed[i];
}

template <class V, int kSide>
HWY_INLINE void transpose(V (&block)[kSide]) {
  constexpr DFromV<V> kTag;
  // AVX2 is slow to interleave across its halves, so it swaps them first.
  constexpr int kGroup = sizeof(V) == 32 ? kSide / 2 : kSide;
  if constexpr (kGroup < kSide) {
    UNROLL
    for (int i = 0; i < kGroup; ++i) {
      const V low = block[i];
      block[i] = ConcatLowerLower(kTag, block[i + kGroup], low);
      block[i + kGroup] = ConcatUpperUpper(kTag, block[i + kGroup], low);
    }
  }
  UNROLL
  for (int size = 1; size < kGroup; size *= 2) shuffle<kGroup>(block);
}

}  // namespace lockstep::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
