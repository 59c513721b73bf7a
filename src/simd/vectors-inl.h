// Vector types and the operations that several metrics share. Include it after hwy/highway.h.
#if defined(LOCKSTEP_SIMD_VECTORS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LOCKSTEP_SIMD_VECTORS_INL_H
#undef LOCKSTEP_SIMD_VECTORS_INL_H
#else
#define LOCKSTEP_SIMD_VECTORS_INL_H
#endif

#include <hwy/highway.h>

#include <cstdint>

#include "simd/dispatch.h"

#if LOCKSTEP_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace lockstep::HWY_NAMESPACE {

using namespace hwy::HWY_NAMESPACE;

// Every target has a fixed width, so vectors may be kept in arrays and structs.
constexpr CappedTag<int32_t, 16> d32;
constexpr RebindToUnsigned<decltype(d32)> du32;
constexpr RebindToFloat<decltype(d32)> df;
constexpr Repartition<int16_t, decltype(d32)> d16;
constexpr Repartition<uint16_t, decltype(d32)> du16;
constexpr Repartition<uint64_t, decltype(d32)> du64;
constexpr Repartition<double, decltype(d32)> dd;
using V16 = Vec<decltype(d16)>;
using V32 = Vec<decltype(d32)>;
using V64 = Vec<decltype(du64)>;
using VF = Vec<decltype(df)>;
constexpr int kLanes = MaxLanes(d32);

// Keeps a value in a register. Without VNNI, g++ 12 reorders a filter's additions and then spills.
template <class V>
HWY_INLINE V pin(V v) {
#if HWY_ARCH_X86 && HWY_TARGET > HWY_AVX3_DL && HWY_COMPILER_GCC_ACTUAL
  asm("" : "+v"(v.raw));
#endif
  return v;
}

// Lane i of the result is sum[i] + a[2i] * b[2i] + a[2i + 1] * b[2i + 1], modulo 2^32.
HWY_INLINE V32 mul_add_pairs(V16 a, V16 b, V32 sum) {
// Only on x86 does this operation leave the second sum unused and keep the lanes in order.
#if HWY_ARCH_X86
  V32 unused = Zero(d32);
  return pin(ReorderWidenMulAccumulate(d32, a, b, sum, unused));
#else
  return Add(sum, WidenMulPairwiseAdd(d32, a, b));
#endif
}

// Puts `even` and `odd` into alternate lanes.
HWY_INLINE V16 set_pair(int even, int odd) {
  return BitCast(d16, Set(du32, (static_cast<uint32_t>(even) & 0xFFFFU) | static_cast<uint32_t>(odd) << 16));
}

// Loads 2 * kLanes samples of 8 or 16 bits.
template <class Sample>
HWY_INLINE V16 load_samples(const Sample* from) {
  const auto raw = LoadU(Rebind<Sample, decltype(d16)>(), from);
  if constexpr (sizeof(Sample) == 1) {
    return PromoteTo(d16, raw);
  } else {
    return BitCast(d16, raw);
  }
}

// Loads `count` samples and fills the other lanes with zeros. It reads no further, so it is safe at the end
// of a row.
template <class Sample>
HWY_INLINE V16 load_samples(const Sample* from, int count) {
  const auto raw = LoadN(Rebind<Sample, decltype(d16)>(), from, count);
  if constexpr (sizeof(Sample) == 1) {
    return PromoteTo(d16, raw);
  } else {
    return BitCast(d16, raw);
  }
}

// Loads up to kLanes samples into 32-bit lanes, and fills the rest with zeros. `count` may exceed kLanes. It
// is safe at the end of a row.
template <class Sample>
HWY_INLINE V32 load_widened(const Sample* from, int count) {
  const Rebind<Sample, decltype(d32)> samples;
  return PromoteTo(d32, HWY_LIKELY(count >= kLanes) ? LoadU(samples, from) : LoadN(samples, from, count));
}

// Masks the first `count` lanes. Unlike FirstN, it accepts any count, even a negative one.
HWY_INLINE auto first_lanes(int count) { return Lt(Iota(d32, 0), Set(d32, count)); }

}  // namespace lockstep::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
