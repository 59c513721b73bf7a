// The types of shared formulas (docs/kernels.md), a vector at a time. Include it after hwy/highway.h.
#if defined(LOCKSTEP_SIMD_REAL_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LOCKSTEP_SIMD_REAL_INL_H
#undef LOCKSTEP_SIMD_REAL_INL_H
#else
#define LOCKSTEP_SIMD_REAL_INL_H
#endif

#include "core/real.h"
#include "simd/vectors-inl.h"

#undef FORMULA
#define FORMULA HWY_INLINE

#if LOCKSTEP_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace lockstep::HWY_NAMESPACE::vector {

// Both convert from a number, so that a formula's constants need no notation of their own.
struct Real {
  Real() = default;
  HWY_INLINE Real(VF lanes) : v(lanes) {}
  HWY_INLINE Real(float value) : v(Set(df, value)) {}
  VF v;
};

struct Whole {
  HWY_INLINE Whole(Vec<decltype(du32)> lanes) : v(lanes) {}
  HWY_INLINE Whole(uint value) : v(Set(du32, value)) {}
  Vec<decltype(du32)> v;
};

using Table = const float*;
using Condition = Mask<decltype(df)>;

HWY_INLINE Real operator+(Real a, Real b) { return Add(a.v, b.v); }
HWY_INLINE Real operator-(Real a, Real b) { return Sub(a.v, b.v); }
HWY_INLINE Real operator*(Real a, Real b) { return Mul(a.v, b.v); }
HWY_INLINE Real operator-(Real a) { return Neg(a.v); }
HWY_INLINE Condition operator>(Real a, Real b) { return Gt(a.v, b.v); }

HWY_INLINE Whole operator+(Whole a, Whole b) { return Add(a.v, b.v); }
HWY_INLINE Whole operator-(Whole a, Whole b) { return Sub(a.v, b.v); }
HWY_INLINE Whole operator*(Whole a, Whole b) { return Mul(a.v, b.v); }
HWY_INLINE Whole operator&(Whole a, Whole b) { return And(a.v, b.v); }
HWY_INLINE Whole operator>>(Whole a, int bits) { return ShiftRightSame(a.v, bits); }

HWY_INLINE Whole real_bits(Real value) { return BitCast(du32, value.v); }
HWY_INLINE Real bits_real(Whole bits) { return BitCast(df, bits.v); }
HWY_INLINE Real to_real(Whole value) { return ConvertTo(df, BitCast(d32, value.v)); }
HWY_INLINE Whole to_whole(Real value) { return BitCast(du32, ConvertInRangeTo(d32, value.v)); }
HWY_INLINE Real lesser(Real a, Real b) { return Min(a.v, b.v); }
HWY_INLINE Real greater(Real a, Real b) { return Max(a.v, b.v); }
HWY_INLINE Real magnitude(Real value) { return Abs(value.v); }
HWY_INLINE Real pick(Condition condition, Real yes, Real no) { return IfThenElse(condition, yes.v, no.v); }
HWY_INLINE Real divide_rounded(Real dividend, Real divisor) { return Div(dividend.v, divisor.v); }
HWY_INLINE Real look_up(Table table, Whole index) { return GatherIndex(df, table, BitCast(d32, index.v)); }

HWY_INLINE Real load(const float* from) { return Load(df, from); }
HWY_INLINE void store(Real value, float* to) { Store(value.v, df, to); }

}  // namespace lockstep::HWY_NAMESPACE::vector
HWY_AFTER_NAMESPACE();
#endif
#endif
