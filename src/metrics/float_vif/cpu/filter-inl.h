// The Gaussian filter on a block of kLanes by kLanes values. Lanes never mix, so every sum keeps its order.
#if defined(LOCKSTEP_FLOAT_VIF_FILTER_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LOCKSTEP_FLOAT_VIF_FILTER_INL_H
#undef LOCKSTEP_FLOAT_VIF_FILTER_INL_H
#else
#define LOCKSTEP_FLOAT_VIF_FILTER_INL_H
#endif

#include <cstdlib>

#include "metrics/float_vif/weights.h"
#include "simd/transpose-inl.h"

#if LOCKSTEP_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace lockstep::float_vif::HWY_NAMESPACE {

using namespace lockstep::HWY_NAMESPACE;

// Filters kLanes + 2 * radius consecutive vectors into kLanes. kRadius is the filter's radius, or 0 if that
// is known only at run time. With a fixed radius each input is loaded once, and the outputs on both sides of
// it share a product.
template <int kRadius, bool kTransposed>
void filter_block(const Gaussian& gaussian, const float* from, float* to) {
  VF sums[kLanes];
  if constexpr (kRadius > 0) {
    VF taps[kRadius + 1];
    UNROLL
    for (int k = 0; k <= kRadius; ++k) taps[k] = Set(df, gaussian.taps[kRadius + k]);
    _Pragma("GCC unroll 32") for (int input = 0; input < kLanes + 2 * kRadius; ++input) {
      const VF values = Load(df, from + input * kLanes);
      UNROLL
      for (int output = 0; output < kLanes; ++output) {
        const int offset = input - kRadius - output;
        if (std::abs(offset) > kRadius) continue;
        const VF product = Mul(values, taps[std::abs(offset)]);
        sums[output] = offset == -kRadius ? product : Add(sums[output], product);
      }
    }
  } else {
    UNROLL
    for (VF& sum : sums) sum = Zero(df);
    for (const float tap : gaussian.taps) {
      UNROLL
      for (int output = 0; output < kLanes; ++output) {
        sums[output] = Add(sums[output], Mul(Load(df, from + output * kLanes), Set(df, tap)));
      }
      from += kLanes;
    }
  }
  if constexpr (kTransposed) transpose(sums);
  UNROLL
  for (int output = 0; output < kLanes; ++output) Store(sums[output], df, to + output * kLanes);
}

using FilterBlock = void (*)(const Gaussian&, const float* from, float* to);

// The radii of the default options have code of their own.
template <bool kTransposed>
FilterBlock filter_for(int radius) {
  switch (radius) {
    case 8: return filter_block<8, kTransposed>;
    case 4: return filter_block<4, kTransposed>;
    case 2: return filter_block<2, kTransposed>;
    case 1: return filter_block<1, kTransposed>;
    default: return filter_block<0, kTransposed>;
  }
}

}  // namespace lockstep::float_vif::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
