// Vector operations that the stages of adm and float_adm share.
#if defined(LOCKSTEP_ADM_LANES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LOCKSTEP_ADM_LANES_INL_H
#undef LOCKSTEP_ADM_LANES_INL_H
#else
#define LOCKSTEP_ADM_LANES_INL_H
#endif

#include <hwy/cache_control.h>

#include <bit>
#include <vector>

#include "lockstep/picture.h"
#include "metrics/adm/sweep.h"
#include "simd/taps-inl.h"
#include "simd/wide-inl.h"

#if LOCKSTEP_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace lockstep::adm::HWY_NAMESPACE {

using namespace lockstep::HWY_NAMESPACE;

// Tag<T> describes a whole vector of T, which has kCount<T> lanes.
template <class T>
using Tag = Repartition<T, decltype(d32)>;
template <class T>
inline constexpr int kCount = kLanes * sizeof(int32_t) / sizeof(T);

// Room for a vector, which scalar code may read too.
template <class T>
struct alignas(kCount<T> * sizeof(T)) Cell {
  HWY_INLINE Vec<Tag<T>> load() const { return Load(Tag<T>(), lanes); }
  HWY_INLINE void store(Vec<Tag<T>> value) { Store(value, Tag<T>(), lanes); }

  T lanes[kCount<T>];
};

// Returns a mask with all ones in the core, for a row that covers ringed_core().
template <class T>
std::vector<Cell<T>> core_mask(const Axis& axis) {
  std::vector<Cell<T>> cells(divide_up(ringed_core(axis).size(), kCount<T>));
  const T ones = std::bit_cast<T>(hwy::MakeSigned<T>{-1});
  for (int x = 1; x <= axis.core.size(); ++x) cells[x / kCount<T>].lanes[x % kCount<T>] = ones;
  return cells;
}

// Keeps a loaded value in a register. g++ 12 would otherwise load it again for each use.
template <class V>
HWY_INLINE V held(V v) {
#if HWY_ARCH_X86 && HWY_COMPILER_GCC_ACTUAL
  asm("" : "+v"(v.raw));
#endif
  return v;
}

// Returns the median of 0, a and b.
template <class V>
HWY_INLINE V median_with_zero(V a, V b) {
  const V zero = Zero(DFromV<V>());
  return Min(Max(b, Min(a, zero)), Max(a, zero));
}

// Calls use(x, samples) with 2 * kLanes columns at a time of the four picture rows behind band row `y`.
// x counts from columns.begin, and nothing beyond columns.end is read.
template <class Sample, class Use>
HWY_INLINE void for_picture_columns(const Plane& plane, Range columns, int y, int height, Use use) {
  // The last two rows are only prefetched, for the next call.
  const Sample* rows[6];
  UNROLL
  for (int k = 0; k < 6; ++k) rows[k] = plane.row<const Sample>(fold(2 * y - 1 + k, height)) + columns.begin;
  const int count = columns.size();
  V16 samples[4];
  int x = 0;
  for (; x + 2 * kLanes <= count; x += 2 * kLanes) {
    UNROLL
    for (int k = 0; k < 4; ++k) samples[k] = load_samples(rows[k] + x);
    hwy::Prefetch(rows[4] + x);
    hwy::Prefetch(rows[5] + x);
    use(x, samples);
  }
  if (x == count) return;
  for (int k = 0; k < 4; ++k) samples[k] = load_samples(rows[k] + x, count - x);
  use(x, samples);
}

// Loads as many 16- or 32-bit values as `d` has 32-bit lanes.
template <class D, class T>
HWY_INLINE Vec<D> load_widened(D d, const T* from) {
  if constexpr (sizeof(T) == 2) {
    return PromoteTo(d, LoadU(Rebind<T, D>(), from));
  } else {
    return LoadU(d, from);
  }
}

// Widens the even or the odd 16-bit lanes, taken as unsigned.
HWY_INLINE V32 unsigned_half(V16 v, int odd) {
  const auto pairs = BitCast(du32, v);
  return BitCast(d32, odd != 0 ? ShiftRight<16>(pairs) : And(pairs, Set(du32, 0xFFFF)));
}

}  // namespace lockstep::adm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
