// From the moments of a tile's pixels to sums of logarithms.
#if defined(LOCKSTEP_VIF_INFORMATION_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LOCKSTEP_VIF_INFORMATION_INL_H
#undef LOCKSTEP_VIF_INFORMATION_INL_H
#else
#define LOCKSTEP_VIF_INFORMATION_INL_H
#endif

#include <cstdint>

#include "core/arithmetic.h"
#include "metrics/vif/cpu/tile.h"
#include "metrics/vif/shortcuts.h"
#include "simd/vectors-inl.h"

#if LOCKSTEP_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace lockstep::vif::HWY_NAMESPACE {

using namespace lockstep::HWY_NAMESPACE;

// Vectors whose logarithms are taken side by side, to hide the latency of the polynomial.
constexpr int kLogBatch = 4;

// Pixels that are not textured have a reference variance of 0 or kOutside and no covariance. Both add nothing
// to any sum of logarithms, so the stages here need no masks.
struct PixelList {
  static constexpr int32_t kOutside = 1;  // beyond the right edge, and so not flat either
  static constexpr int kCapacity = kBandHeight * kTileWidth;

  // Fills up to whole batches. `count` is a multiple of half a batch.
  HWY_INLINE void resize(int count) {
    size = round_up(count, kLogBatch * kLanes);
    for (int at = count; at < size; at += kLanes) {
      for (int32_t* values : {reference, variance_then_noise, covariance_then_signal}) {
        Store(Zero(d32), d32, values + at);
      }
    }
  }

  int size;
  alignas(64) int32_t reference[kCapacity];
  alignas(64) int32_t variance_then_noise[kCapacity];
  alignas(64) int32_t covariance_then_signal[kCapacity];
};

#if HWY_NATIVE_FMA
// These coefficients are fitted so that this sequence of fused steps gives plain_log for every mantissa. The
// last one moves the rounded result into the low bits of a float.
constexpr float kLogCentre = 0x1.68effcp0F;
constexpr float kLogPolynomial[] = {-0x1.3699fcp4F, 0x1.5dc352p5F,  -0x1.040fb6p6F,
                                    0x1.a5a2ep6F,   -0x1.754c68p7F, 0x1.5f6f7p8F,
                                    -0x1.73977ap9F, 0x1.05f3d2p11F, 0x1.8p23F + 1015};
constexpr uint32_t kMantissaLogBias = 0x4B400000;

// Replaces the bits of floats by the logarithms of their top 16 significant bits, plus kMantissaLogBias.
HWY_INLINE void take_mantissa_logs(V32 (&values)[kLogBatch], const uint32_t* /*table*/) {
  VF centred[kLogBatch];
  VF sums[kLogBatch];
  UNROLL
  for (int i = 0; i < kLogBatch; ++i) {
    const V32 mantissas = OrAnd(BitCast(d32, Set(df, 1.0F)), values[i], Set(d32, 0x007FFF00));
    centred[i] = Sub(BitCast(df, mantissas), Set(df, kLogCentre));
    sums[i] = Set(df, kLogPolynomial[0]);
  }
  constexpr int kTerms = std::size(kLogPolynomial);
  UNROLL
  for (int term = 1; term < kTerms; ++term) {
    UNROLL
    for (int i = 0; i < kLogBatch; ++i) sums[i] = MulAdd(sums[i], centred[i], Set(df, kLogPolynomial[term]));
  }
  UNROLL
  for (int i = 0; i < kLogBatch; ++i) values[i] = BitCast(d32, sums[i]);
}
#else
constexpr uint32_t kMantissaLogBias = 0;

HWY_INLINE void take_mantissa_logs(V32 (&values)[kLogBatch], const uint32_t* table) {
  UNROLL
  for (V32& bits : values) {
    const V32 mantissas = And(ShiftRight<8>(bits), Set(d32, 0x7FFF));
    const V32 words = BitCast(d32, GatherIndex(du32, table, ShiftRight<3>(mantissas)));
    bits = ShiftRight<3>(Add(words, mantissas));
  }
}
#endif

// The sum of plain_log(value) - plain_log(kNoise) over `count` values; values_at(i) gives a vector of them.
template <class ValuesAt>
HWY_INLINE int32_t sum_logs(int count, ValuesAt values_at) {
  const uint32_t* table = HWY_NATIVE_FMA ? nullptr : log_table().data();
  V32 mantissa_logs = Zero(d32);
  V32 exponents = Zero(d32);
  for (int first = 0; first < count; first += kLogBatch * kLanes) {
    V32 batch[kLogBatch];
    UNROLL
    for (int i = 0; i < kLogBatch; ++i) {
      // Clearing the bit below the top 16 keeps the conversion from rounding up into them.
      const V32 values = values_at(first + i * kLanes);
      batch[i] = BitCast(d32, ConvertTo(df, AndNot(ShiftRight<16>(values), values)));
      exponents = Add(exponents, ShiftRight<23>(batch[i]));
    }
    take_mantissa_logs(batch, table);
    UNROLL
    for (const V32& logs : batch) mantissa_logs = Add(mantissa_logs, logs);
  }
  constexpr uint32_t kLogOfNoise = kMantissaLogBias + kLogUnit * (127 + kNoiseBits);
  const V32 logs = Add(mantissa_logs, ShiftLeft<kLogFractionBits>(exponents));
  return static_cast<int32_t>(ReduceSum(du32, BitCast(du32, logs)) - count * kLogOfNoise);
}

HWY_NOINLINE inline int32_t sum_source(const PixelList& pixels) {
  return sum_logs(pixels.size,
                  [&](int at) HWY_ATTR { return Add(Load(d32, pixels.reference + at), Set(d32, kNoise)); });
}

// Replaces each variance and covariance by the noise and the unlimited signal of plain_channel. Returns the
// sum of the noises' logarithms.
HWY_NOINLINE inline int32_t split_variances(PixelList& pixels) {
  const Rebind<int32_t, decltype(dd)> half;
  const int size = pixels.size;
  for (int first = 0; first < size; first += 2 * kLanes) {
    UNROLL
    for (int i = 0; i < 4; ++i) {
      const int at = first + i * kLanes / 2;
      const auto reference = PromoteTo(dd, Load(half, pixels.reference + at));
      const auto variance = PromoteTo(dd, Load(half, pixels.variance_then_noise + at));
      const auto covariance = PromoteTo(dd, Load(half, pixels.covariance_then_signal + at));
      const auto gain = Div(covariance, Add(reference, Set(dd, kEpsilon)));
      Store(DemoteInRangeTo(half, Sub(variance, Mul(gain, covariance))), half,
            pixels.variance_then_noise + at);
      Store(DemoteInRangeTo(half, Mul(Mul(gain, gain), reference)), half, pixels.covariance_then_signal + at);
    }
  }
  return sum_logs(size, [&](int at) HWY_ATTR {
    const V32 noise = Add(Max(Load(d32, pixels.variance_then_noise + at), Zero(d32)), Set(d32, kNoise));
    Store(noise, d32, pixels.variance_then_noise + at);
    return noise;
  });
}

// A gain limit, as a cap on the signal.
class GainLimit {
 public:
  explicit GainLimit(double limit) : square_(limit * limit), cap_(SignalCap::of(limit)) {}

  // After split_variances: calls `use` with a function that gives the vector of limited signals at an index,
  // and returns its result.
  template <class Use>
  HWY_INLINE auto with_signals(const PixelList& pixels, Use use) const {
    const V32 largest = Set(d32, static_cast<int32_t>(cap_.largest_variance));
    const auto capped_by = [&](auto times_square) HWY_ATTR {
      return use([&](int at) HWY_ATTR {
        const V32 caps = times_square(Min(Load(d32, pixels.reference + at), largest));
        return Min(Load(d32, pixels.covariance_then_signal + at), caps);
      });
    };
    if (square_ == cap_.whole) {
      const V32 square = Set(d32, static_cast<int32_t>(cap_.whole));
      return capped_by([&](V32 variances) HWY_ATTR { return Mul(variances, square); });
    }
    const auto square = Set(dd, square_);
    return capped_by([&](V32 variances) HWY_ATTR {
      const Rebind<int32_t, decltype(dd)> half;
      return Combine(d32, DemoteInRangeTo(half, Mul(square, PromoteUpperTo(dd, variances))),
                     DemoteInRangeTo(half, Mul(square, PromoteLowerTo(dd, variances))));
    });
  }

 private:
  double square_;
  SignalCap cap_;
};

// After split_variances: the sum of the logarithms of noise plus limited signal.
HWY_NOINLINE inline int32_t sum_received(const PixelList& pixels, const GainLimit& limit) {
  return limit.with_signals(pixels, [&](auto signals_at) HWY_ATTR {
    return sum_logs(pixels.size, [&](int at) HWY_ATTR {
      return Add(Load(d32, pixels.variance_then_noise + at), signals_at(at));
    });
  });
}

}  // namespace lockstep::vif::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
