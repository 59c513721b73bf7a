// From the moments of a block of pixels to their rows' sums, with the plain definition's bits. A lane is a
// row and a vector is a column, so adding vectors keeps each row's order.
#if defined(LOCKSTEP_FLOAT_VIF_INFORMATION_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LOCKSTEP_FLOAT_VIF_INFORMATION_INL_H
#undef LOCKSTEP_FLOAT_VIF_INFORMATION_INL_H
#else
#define LOCKSTEP_FLOAT_VIF_INFORMATION_INL_H
#endif

#include <span>
#include <vector>

#include "metrics/float_vif/weights.h"
#include "simd/vectors-inl.h"

#if LOCKSTEP_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace lockstep::float_vif::HWY_NAMESPACE {

using namespace lockstep::HWY_NAMESPACE;

// This many columns are worked on side by side, to hide the latency of divisions and of the polynomial.
constexpr int kBatch = 4;

// One picture's filtered values in a block of kLanes columns.
struct BlockMoments {
  // The reference has no kCross plane.
  enum Plane { kMeans, kSquares, kCross, kPlanes };

  HWY_INLINE VF at(Plane plane, int column) const { return Load(df, planes[plane] + column * kLanes); }
  HWY_INLINE VF variances(int column) const {
    return Sub(at(kSquares, column), Mul(at(kMeans, column), at(kMeans, column)));
  }

  alignas(64) float planes[kPlanes][kLanes * kLanes];
};

struct RowSums {
  alignas(64) float by_row[kLanes];
};

HWY_INLINE void take_logs(VF (&values)[kBatch]) {
  const VF one = Set(df, 1.0F);
  VF fractions[kBatch];
  VF sums[kBatch];
  UNROLL
  for (int i = 0; i < kBatch; ++i) {
    fractions[i] = Sub(OrAnd(one, values[i], BitCast(df, Set(d32, 0x7FFFFF))), one);
    sums[i] = Mul(Set(df, log_coefficient(0)), fractions[i]);
  }
  UNROLL
  for (int term = 1; term < kLogTerms; ++term) {
    UNROLL
    for (int i = 0; i < kBatch; ++i)
      sums[i] = Mul(Add(sums[i], Set(df, log_coefficient(term))), fractions[i]);
  }
  UNROLL
  for (int i = 0; i < kBatch; ++i) {
    const V32 exponents = Sub(ShiftRight<23>(BitCast(d32, Abs(values[i]))), Set(d32, 127));
    values[i] = Add(ConvertTo(df, exponents), sums[i]);
  }
}

class Information {
 public:
  explicit Information(const Job<Measure>& job)
      : noise_variance_(job.shared.noise_variance),
        flat_threshold_(flat_threshold(noise_variance_)),
        flat_slope_(flat_slope(noise_variance_)),
        variants_(job.variants) {}

  // Adds the denominators of the first `width` columns.
  HWY_NOINLINE void add_denominators(const BlockMoments& reference, int width, RowSums& sums) const {
    for (int first = 0; first < width; first += kBatch) {
      VF variances[kBatch];
      VF terms[kBatch];
      if (load_reference(reference, first, variances)) {
        UNROLL
        for (int i = 0; i < kBatch; ++i) {
          // Halving is exact, so the default noise needs no doubles.
          terms[i] = noise_variance_ == 2 ? Add(Set(df, 1.0F), Mul(variances[i], Set(df, 0.5F)))
                                          : one_plus_ratio(variances[i], Zero(df));
        }
        take_logs(terms);
        UNROLL
        for (int i = 0; i < kBatch; ++i)
          terms[i] = IfThenElse(is_flat(variances[i]), Set(df, 1.0F), terms[i]);
      } else {
        UNROLL
        for (VF& term : terms) term = Set(df, 1.0F);
      }
      add(terms, width - first, sums);
    }
  }

  // Adds the numerators of the first `width` columns, to the sums of each gain limit.
  HWY_NOINLINE void add_numerators(const BlockMoments& reference, const BlockMoments& distorted, int width,
                                   std::span<RowSums> sums) const {
    const VF zero = Zero(df);
    const VF tiny = Set(df, kTiny);
    for (int first = 0; first < width; first += kBatch) {
      VF variances[kBatch];
      VF distorted_variances[kBatch];
      VF flat_terms[kBatch];
      UNROLL
      for (int i = 0; i < kBatch; ++i) {
        distorted_variances[i] = Max(distorted.variances(first + i), zero);
        flat_terms[i] = Sub(Set(df, 1.0F), Mul(distorted_variances[i], Set(df, flat_slope_)));
      }
      if (!load_reference(reference, first, variances)) {
        for (RowSums& of_limit : sums) add(flat_terms, width - first, of_limit);
        continue;
      }

      VF gains[kBatch];
      VF unexplained[kBatch];
      UNROLL
      for (int i = 0; i < kBatch; ++i) {
        const VF mean_products =
            Mul(reference.at(BlockMoments::kMeans, first + i), distorted.at(BlockMoments::kMeans, first + i));
        const VF covariances = Max(Sub(distorted.at(BlockMoments::kCross, first + i), mean_products), zero);
        const auto related = Ge(Min(variances[i], distorted_variances[i]), tiny);
        gains[i] = IfThenElseZero(related, Div(covariances, Add(variances[i], tiny)));
        unexplained[i] = Max(Sub(distorted_variances[i], Mul(gains[i], covariances)), tiny);
      }
      for (size_t limit = 0; limit < sums.size(); ++limit) {
        VF terms[kBatch];
        UNROLL
        for (int i = 0; i < kBatch; ++i) {
          const VF limited = Min(gains[i], Set(df, variants_[limit].gain_limit));
          terms[i] = one_plus_ratio(Mul(Mul(limited, limited), variances[i]), unexplained[i]);
        }
        take_logs(terms);
        UNROLL
        for (int i = 0; i < kBatch; ++i)
          terms[i] = IfThenElse(is_flat(variances[i]), flat_terms[i], terms[i]);
        add(terms, width - first, sums[limit]);
      }
    }
  }

 private:
  HWY_INLINE Mask<decltype(df)> is_flat(VF variances) const {
    return Lt(variances, Set(df, flat_threshold_));
  }

  // Returns whether any pixel is textured.
  HWY_INLINE bool load_reference(const BlockMoments& reference, int first, VF (&variances)[kBatch]) const {
    VF largest = Zero(df);
    UNROLL
    for (int i = 0; i < kBatch; ++i) {
      const VF raw = reference.variances(first + i);
      variances[i] = IfThenZeroElse(Lt(raw, Set(df, kTiny)), raw);
      largest = Max(largest, variances[i]);
    }
    return !AllTrue(df, is_flat(largest));
  }

  // Returns 1 + signal / (noise + the eye's noise), computed in double.
  HWY_INLINE VF one_plus_ratio(VF signal, VF noise) const {
    const auto half = [&](auto wide_signal, auto wide_noise) HWY_ATTR {
      const auto ratio = Div(wide_signal, Add(wide_noise, Set(dd, noise_variance_)));
      return DemoteTo(Rebind<float, decltype(dd)>(), Add(Set(dd, 1.0), ratio));
    };
    return Combine(df, half(PromoteUpperTo(dd, signal), PromoteUpperTo(dd, noise)),
                   half(PromoteLowerTo(dd, signal), PromoteLowerTo(dd, noise)));
  }

  HWY_INLINE static void add(const VF (&terms)[kBatch], int count, RowSums& sums) {
    VF total = Load(df, sums.by_row);
    UNROLL
    for (int i = 0; i < kBatch; ++i) {
      if (i < count) total = Add(total, terms[i]);
    }
    Store(total, df, sums.by_row);
  }

  double noise_variance_;
  float flat_threshold_;
  float flat_slope_;
  std::vector<Measure::Variant> variants_;
};

}  // namespace lockstep::float_vif::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
