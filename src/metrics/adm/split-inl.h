// Splits a row of distorted coefficients into what is restored and what is added: aligned() and restore().
#if defined(LOCKSTEP_ADM_SPLIT_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LOCKSTEP_ADM_SPLIT_INL_H
#undef LOCKSTEP_ADM_SPLIT_INL_H
#else
#define LOCKSTEP_ADM_SPLIT_INL_H
#endif

#include <span>

#include "metrics/adm/adm.h"
#include "metrics/adm/lanes-inl.h"

#if LOCKSTEP_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace lockstep::adm::HWY_NAMESPACE {

using namespace lockstep::HWY_NAMESPACE;

// A vector of positions before the gain limit is applied, which is as far as all Variants agree.
template <class T>
struct Split {
  Cell<T> restored[3];
  Cell<T> distorted[3];
  // Each lane is all ones or zero.
  Cell<T> aligned;
};

// Lanes of all ones where the positions are surely aligned, and where they may be.
template <class V>
struct Verdict {
  V surely;
  V possibly;
};

HWY_INLINE Verdict<V32> judge_tangent(VF dot, VF cross) {
  const VF size = Abs(cross);
  return {BitCast(d32, VecFromMask(df, Le(size, Mul(dot, Set(df, kSurelyAligned))))),
          BitCast(d32, VecFromMask(df, Le(size, Mul(dot, Set(df, kSurelyApart)))))};
}

HWY_INLINE Verdict<V32> judge_angle(const V32 (&reference)[3], const V32 (&distorted)[3]) {
  const VF reference_h = ConvertTo(df, reference[0]);
  const VF reference_v = ConvertTo(df, reference[1]);
  const VF distorted_h = ConvertTo(df, distorted[0]);
  const VF distorted_v = ConvertTo(df, distorted[1]);
  return judge_tangent(MulAdd(reference_h, distorted_h, Mul(reference_v, distorted_v)),
                       MulSub(reference_h, distorted_v, Mul(reference_v, distorted_h)));
}

HWY_INLINE Verdict<V16> judge_angle(const V16 (&reference)[3], const V16 (&distorted)[3]) {
  Verdict<V32> halves[2];
  UNROLL
  for (int upper = 0; upper < 2; ++upper) {
    const auto pairs = [&](V16 a, V16 b) HWY_ATTR {
      return upper != 0 ? InterleaveUpper(d16, a, b) : InterleaveLower(d16, a, b);
    };
    const V16 original = pairs(reference[0], reference[1]);
    const V32 dot = WidenMulPairwiseAdd(d32, original, pairs(distorted[0], distorted[1]));
    const V32 cross = WidenMulPairwiseAdd(d32, original, pairs(distorted[1], Neg(distorted[0])));
    halves[upper] = judge_tangent(ConvertTo(df, dot), ConvertTo(df, cross));
  }
  return {ReorderDemote2To(d16, halves[0].surely, halves[1].surely),
          ReorderDemote2To(d16, halves[0].possibly, halves[1].possibly)};
}

// Computes restore() for positions that are not aligned. The result has the sign of `distorted` or is 0, and
// is 0 only if the gain is.
HWY_INLINE V32 restore_lanes(V32 reference, V32 distorted) {
  // Both magnitudes move up until the reference has 31 bits, so that the other shifts are constant.
  const V32 magnitude = Max(Abs(reference), Set(d32, kMedianLimit));
  const V32 exponent = ShiftRight<23>(BitCast(d32, ConvertTo(df, ShiftRight<14>(magnitude))));
  const auto up = BitCast(du32, Sub(Set(d32, 127 + 16), exponent));
  const auto along = BitCast(du32, Max(IfNegativeThenElse(reference, Neg(distorted), distorted), Zero(d32)));
  const auto size = BitCast(du32, magnitude);
  const V32 dividend = BitCast(d32, Shl(Min(along, Add(size, size)), up));
  const V32 divisor = BitCast(d32, ShiftRight<16>(Add(Shl(size, up), Set(du32, 1 << 15))));

  // The float quotient is right or, where it rounded up to a whole number, one too high.
  V32 reciprocal = ConvertInRangeTo(d32, Div(Set(df, 0x1p30F), ConvertTo(df, divisor)));
  reciprocal = Add(reciprocal, BroadcastSignBit(Sub(Set(d32, 1 << 30), Mul(reciprocal, divisor))));
  const V32 factor = ShiftLeft<2>(reciprocal);
  const V32 doubled = mul_shifted<32>(factor, dividend, 0);
  const V32 gain = Min(ShiftRight<1>(Add(doubled, Set(d32, 1))), Set(d32, 1 << 15));

  const V64 half = Set(du64, 1 << 14);
  const V32 restored = merge_shifted<15>(Add(mul_signed(half_of(gain, 0), half_of(reference, 0)), half),
                                         Add(mul_signed(half_of(gain, 1), half_of(reference, 1)), half));
  return IfThenElse(Eq(magnitude, Set(d32, kMedianLimit)), median_with_zero(reference, distorted), restored);
}

// Handles the rare vector of scale 0 with a coefficient above kMedianLimit, which takes nearly the full
// contrast.
HWY_MAYBE_UNUSED static HWY_NOINLINE void restore_large(const std::array<int16_t*, 3>& reference, int x,
                                                        Split<int16_t>& split) {
  const Rebind<int16_t, decltype(d32)> narrow;
  for (int band = 0; band < 3; ++band) {
    for (int lane = 0; lane < 2 * kLanes; lane += kLanes) {
      const V32 restored = restore_lanes(load_widened(d32, reference[band] + x + lane),
                                         load_widened(d32, split.distorted[band].lanes + lane));
      Store(DemoteTo(narrow, restored), narrow, split.restored[band].lanes + lane);
    }
  }
}

// Runs the exact test on the lanes in `doubtful`, and returns how many they were.
template <class T>
HWY_NOINLINE int settle_angles(const std::array<T*, 3>& reference, int x, Cell<T>& doubtful,
                               Split<T>& split) {
  for (int settled = 0;; ++settled) {
    const intptr_t lane = FindFirstTrue(Tag<T>(), MaskFromVec(doubtful.load()));
    if (lane < 0) return settled;
    doubtful.lanes[lane] = 0;
    const bool is_aligned = aligned(reference[0][x + lane], reference[1][x + lane],
                                    split.distorted[0].lanes[lane], split.distorted[1].lanes[lane]);
    split.aligned.lanes[lane] = is_aligned ? -1 : 0;
  }
}

// Unless `angles` is set, Split::aligned is left as it is. Returns how many positions needed the exact angle
// test.
template <class T>
HWY_NOINLINE int split_row(const std::array<T*, 3>& reference_rows, std::array<T*, 3> distorted_rows,
                           bool angles, std::span<Split<T>> splits) {
  const Tag<T> d;
  const std::array<T*, 3> rows = reference_rows;
  int settled = 0;
  int x = 0;
  for (Split<T>& split : splits) {
    Vec<Tag<T>> reference[3];
    Vec<Tag<T>> distorted[3];
    UNROLL
    for (int band = 0; band < 3; ++band) {
      reference[band] = LoadU(d, rows[band] + x);
      distorted[band] = LoadU(d, distorted_rows[band] + x);
      split.distorted[band].store(distorted[band]);
      if constexpr (sizeof(T) == 2) {
        split.restored[band].store(median_with_zero(reference[band], distorted[band]));
      } else {
        split.restored[band].store(restore_lanes(reference[band], distorted[band]));
      }
    }
    auto doubt = Zero(d);
    if (angles) {
      const auto verdict = judge_angle(reference, distorted);
      split.aligned.store(verdict.surely);
      doubt = Xor(verdict.surely, verdict.possibly);
    }
    bool large = false;
    if constexpr (sizeof(T) == 2) {
      const V16 largest = Max(Max(Abs(reference[0]), Abs(reference[1])), Abs(reference[2]));
      large = !AllFalse(d, Gt(largest, Set(d, kMedianLimit)));
    }
    if (HWY_UNLIKELY(large || !AllFalse(d, MaskFromVec(doubt)))) {
      Cell<T> doubtful;
      doubtful.store(doubt);
      settled += settle_angles(reference_rows, x, doubtful, split);
      if constexpr (sizeof(T) == 2) {
        if (large) restore_large(reference_rows, x, split);
      }
    }
    x += kCount<T>;
  }
  return settled;
}

inline bool is_whole(double gain_limit) { return gain_limit == static_cast<int>(gain_limit); }

// The last step of restore(), for a gain limit that is a whole number.
template <class T>
class WholeGain {
 public:
  using V = Vec<Tag<T>>;

  HWY_INLINE explicit WholeGain(int limit)
      : limit_(Set(Tag<T>(), limit)), cap_(Set(Tag<T>(), hwy::LimitsMax<T>() / limit)) {}

  // The cap keeps the product in range, and still above every coefficient.
  HWY_INLINE V operator()(V restored, V distorted, V is_aligned) const {
    const V enhanced = Mul(Min(Max(restored, Neg(cap_)), cap_), limit_);
    return IfVecThenElse(is_aligned, median_with_zero(enhanced, distorted), restored);
  }

 private:
  V limit_;
  V cap_;
};

// Applies a gain limit that need not be a whole number. `limited` gets the result, with no position marked as
// aligned any more.
template <class T>
HWY_NOINLINE void apply_fractional_gain(std::span<const Split<T>> splits, double limit, Split<T>* limited) {
  const Rebind<int32_t, decltype(dd)> whole;
  const Rebind<T, decltype(dd)> narrow;
  for (const Split<T>& split : splits) {
    Split<T>& out = *limited++;
    out = split;
    if (AllFalse(Tag<T>(), MaskFromVec(split.aligned.load()))) continue;
    out.aligned = {};
    for (int band = 0; band < 3; ++band) {
      Cell<T> enhanced;
      for (int lane = 0; lane < kCount<T>; lane += kLanes / 2) {
        const auto real = [&](const Cell<T>& cell)
                              HWY_ATTR { return PromoteTo(dd, load_widened(whole, cell.lanes + lane)); };
        const auto product = Mul(real(split.restored[band]), Set(dd, limit));
        const auto truncated = DemoteInRangeTo(whole, median_with_zero(product, real(split.distorted[band])));
        if constexpr (sizeof(T) == 2) {
          Store(DemoteTo(narrow, truncated), narrow, enhanced.lanes + lane);
        } else {
          Store(truncated, narrow, enhanced.lanes + lane);
        }
      }
      out.restored[band].store(
          IfVecThenElse(split.aligned.load(), enhanced.load(), split.restored[band].load()));
    }
  }
}

}  // namespace lockstep::adm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
