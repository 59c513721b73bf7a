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

// Real and Whole convert from a plain number, so that a formula's constants need no notation of their own.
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
// Compilers fold this negation into constants and multiply-adds, which they do not do for Highway's Neg.
HWY_INLINE Real operator-(Real a) { return VF{-a.v.raw}; }
HWY_INLINE Condition operator>(Real a, Real b) { return Gt(a.v, b.v); }

HWY_INLINE Whole operator+(Whole a, Whole b) { return Add(a.v, b.v); }
HWY_INLINE Whole operator-(Whole a, Whole b) { return Sub(a.v, b.v); }
HWY_INLINE Whole operator*(Whole a, Whole b) { return Mul(a.v, b.v); }
HWY_INLINE Whole operator&(Whole a, Whole b) { return And(a.v, b.v); }
HWY_INLINE Whole operator<<(Whole a, int bits) { return ShiftLeftSame(a.v, bits); }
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
HWY_INLINE Real fused(Real a, Real b, Real c) { return MulAdd(a.v, b.v, c.v); }

HWY_INLINE Table table_from(Table table, int first) { return table + first; }

// The table has 32 entries, which permutes reach sooner than a gather does.
HWY_INLINE Real look_up_32(Table table, Whole index) {
  const auto within = IndicesFromVec(df, And(index.v, Set(du32, 2 * kLanes - 1)));
  VF found = TwoTablesLookupLanes(df, LoadU(df, table), LoadU(df, table + kLanes), within);
  UNROLL
  for (int first = 2 * kLanes; first < 32; first += 2 * kLanes) {
    const VF later =
        TwoTablesLookupLanes(df, LoadU(df, table + first), LoadU(df, table + first + kLanes), within);
    found = IfThenElse(RebindMask(df, Lt(BitCast(d32, index.v), Set(d32, first))), found, later);
  }
  return found;
}

#if HWY_NATIVE_FMA
HWY_INLINE Real fused_exactly(Real a, Real b, Real c) { return fused(a, b, c); }
#else
inline HWY_NOINLINE Real fused_lane_by_lane(Real a, Real b, Real c) {
  for (int i = 0; i < kLanes; ++i) c.v.raw[i] = std::fma(a.v.raw[i], b.v.raw[i], c.v.raw[i]);
  return c;
}

// The product is exact in doubles. Rounding the sum twice goes wrong only if it first lands midway between
// two floats.
HWY_INLINE Real fused_exactly(Real a, Real b, Real c) {
  const auto lower = MulAdd(PromoteLowerTo(dd, a.v), PromoteLowerTo(dd, b.v), PromoteLowerTo(dd, c.v));
  const auto upper = MulAdd(PromoteUpperTo(dd, a.v), PromoteUpperTo(dd, b.v), PromoteUpperTo(dd, c.v));
  const auto dropped = ShiftLeft<3>(ConcatEven(du32, BitCast(du32, upper), BitCast(du32, lower)));
  if (HWY_UNLIKELY(!AllFalse(du32, Eq(dropped, Set(du32, 0x80000000U))))) return fused_lane_by_lane(a, b, c);
  const Half<decltype(df)> halves;
  return Combine(df, DemoteTo(halves, upper), DemoteTo(halves, lower));
}
#endif

HWY_INLINE Real load(const float* from) { return Load(df, from); }
HWY_INLINE Real load_unaligned(const float* from) { return LoadU(df, from); }
HWY_INLINE void store(Real value, float* to) { Store(value.v, df, to); }

}  // namespace lockstep::HWY_NAMESPACE::vector
HWY_AFTER_NAMESPACE();
#endif
#endif
