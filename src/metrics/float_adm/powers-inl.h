// Sums of powers, in an order that does not depend on the width of a vector.
#if defined(LOCKSTEP_FLOAT_ADM_POWERS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LOCKSTEP_FLOAT_ADM_POWERS_INL_H
#undef LOCKSTEP_FLOAT_ADM_POWERS_INL_H
#else
#define LOCKSTEP_FLOAT_ADM_POWERS_INL_H
#endif

#include <cmath>
#include <numeric>

#include "metrics/adm/lanes-inl.h"
#include "metrics/float_adm/float_adm.h"

#if LOCKSTEP_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace lockstep::float_adm::HWY_NAMESPACE {

using namespace lockstep::adm::HWY_NAMESPACE;

// One band's sum, kept apart for each position of a row modulo 16.
struct alignas(64) Tally {
  static constexpr int kParts = 16;

  double total() const { return std::accumulate(parts, parts + kParts, 0.0); }

  double parts[kParts];
};

// Running sums for the lanes of one vector, which go into a Tally before they lose precision.
class Cubes {
 public:
  HWY_INLINE Cubes() : sum_(Zero(df)) {}

  HWY_INLINE void add(VF magnitude) { sum_ = Add(sum_, Mul(Mul(magnitude, magnitude), magnitude)); }

  HWY_INLINE void flush(double* parts) const {
    Store(Add(Load(dd, parts), PromoteLowerTo(dd, sum_)), dd, parts);
    Store(Add(Load(dd, parts + kLanes / 2), PromoteUpperTo(dd, sum_)), dd, parts + kLanes / 2);
  }

 private:
  VF sum_;
};

// Running sums like Cubes, but for any exponent. They are true sums, of the powers of the magnitudes times
// 2^shift.
class Powers {
 public:
  HWY_INLINE Powers(float exponent, int shift)
      : exponent_(exponent), leading_(leading_part(exponent)), shift_(shift), sums_{Zero(dd), Zero(dd)} {}

  HWY_INLINE void add(VF magnitude) {
    const auto visible = Gt(magnitude, Zero(df));
    if (AllFalse(df, visible)) return;
    const V32 root_half = Set(d32, kRootHalfBits);
    const V32 bits = Sub(BitCast(d32, magnitude), root_half);
    const VF octave = ConvertTo(df, Add(ShiftRight<23>(bits), Set(d32, shift_)));
    const VF offset = Sub(BitCast(df, Add(And(bits, Set(d32, 0x7FFFFF)), root_half)), Set(df, 1));
    const VF logarithm = Mul(offset, polynomial<kLogTerms, log_coefficient>(offset));

    const VF exact = Mul(octave, Set(df, leading_));
    const VF rest = Add(Mul(octave, Set(df, exponent_ - leading_)), Mul(logarithm, Set(df, exponent_)));
    const V32 whole =
        Sub(ConvertInRangeTo(d32, Add(Add(exact, rest), Set(df, kLogBias + 0.5F))), Set(d32, kLogBias));
    const VF fraction = Add(Sub(exact, ConvertTo(df, whole)), rest);
    const VF factor = IfThenElseZero(visible, polynomial<kExpTerms, exp_coefficient>(fraction));

    const auto biased = BitCast(du32, Add(Max(whole, Set(d32, kSmallestPower - 2)), Set(d32, 1023)));
    add_term(0, PromoteLowerTo(dd, factor), PromoteLowerTo(du64, biased));
    add_term(1, PromoteUpperTo(dd, factor), PromoteUpperTo(du64, biased));
  }

  HWY_INLINE void flush(double* parts) const {
    Store(Add(Load(dd, parts), sums_[0]), dd, parts);
    Store(Add(Load(dd, parts + kLanes / 2), sums_[1]), dd, parts + kLanes / 2);
  }

 private:
  using VD = Vec<decltype(dd)>;

  template <int kTerms, float (*kCoefficient)(int)>
  static HWY_INLINE VF polynomial(VF x) {
    VF sum = Set(df, kCoefficient(kTerms - 1));
    UNROLL
    for (int k = kTerms - 2; k >= 0; --k) sum = Add(Mul(sum, x), Set(df, kCoefficient(k)));
    return sum;
  }

  HWY_INLINE void add_term(int half, VD factor, V64 biased_exponent) {
    // The last bit of a double of this size is the smallest power.
    const VD rounder = BitCast(dd, Set(du64, uint64_t{1023 + 52 + kSmallestPower} << 52));
    const VD term = Mul(factor, BitCast(dd, ShiftLeft<52>(biased_exponent)));
    sums_[half] = Add(sums_[half], Sub(Add(term, rounder), rounder));
  }

  float exponent_;
  float leading_;
  int shift_;
  VD sums_[2];
};

// Adds the powers of a row of `count` vectors. magnitudes_at(index, out) gives the three bands of one of
// them.
template <class Sum, class MagnitudesAt>
HWY_INLINE void add_powers(const Sum& empty, int count, std::array<Tally, 3>& tallies,
                           MagnitudesAt magnitudes_at) {
  constexpr int kStep = Tally::kParts / kLanes;
  // A lane adds 16 terms between two flushes.
  constexpr int kBlock = 16 * kStep;
  for (int block = 0; block < count; block += kBlock) {
    const int end = std::min(block + kBlock, count);
    for (int part = 0; part < kStep; ++part) {
      Sum sums[3] = {empty, empty, empty};
      for (int index = block + part; index < end; index += kStep) {
        VF magnitudes[3];
        magnitudes_at(index, magnitudes);
        UNROLL
        for (int band = 0; band < 3; ++band) sums[band].add(magnitudes[band]);
      }
      UNROLL
      for (int band = 0; band < 3; ++band) sums[band].flush(tallies[band].parts + part * kLanes);
    }
  }
}

}  // namespace lockstep::float_adm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
