// From the moments of a tile's pixels to sums of logarithms.
#if defined(LOCKSTEP_VIF_INFORMATION_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LOCKSTEP_VIF_INFORMATION_INL_H
#undef LOCKSTEP_VIF_INFORMATION_INL_H
#else
#define LOCKSTEP_VIF_INFORMATION_INL_H
#endif

#include <cstdint>

#include "metrics/vif/cpu/tile-inl.h"
#include "metrics/vif/shortcuts.h"

#if LOCKSTEP_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace lockstep::vif::HWY_NAMESPACE {

using namespace lockstep::HWY_NAMESPACE;

// Flat pixels have a reference variance of 0, and other pixels that keep nothing have a covariance of 0.
// Either way their signal is 0 and their logarithms cancel, so the stages here need no masks.
struct PixelList {
  static constexpr int kCapacity = kBandHeight * kTileWidth;

  int size;  // a multiple of kTileWidth
  alignas(64) int32_t reference[kCapacity];
  alignas(64) int32_t variance_then_noise[kCapacity];
  alignas(64) int32_t covariance_then_signal[kCapacity];
};

// The bits of floats that have the same top 16 significant bits as `values`.
HWY_INLINE V32 float_bits(V32 values) {
#if HWY_TARGET <= HWY_AVX3
  return BitCast(
      d32, VF{_mm512_maskz_cvt_roundepi32_ps(0xFFFF, values.raw, _MM_FROUND_TO_ZERO | _MM_FROUND_NO_EXC)});
#else
  // Clearing the bit below them keeps the conversion from rounding up into them.
  return BitCast(d32, ConvertTo(df, AndNot(ShiftRight<16>(values), values)));
#endif
}

// Two sums of plain_log(value) - plain_log(kNoise), over no more than a PixelList each. Two vectors of each
// are taken side by side, to hide the latency of the polynomial.
class LogSums {
 public:
  static constexpr int kBatch = 4;

  HWY_INLINE LogSums() {
    UNROLL
    for (V32& sum : mantissa_logs_) sum = Set(d32, kStart);
    exponents_[0] = exponents_[1] = Zero(d32);
  }

  // The first two vectors go to sum 0, and the others to sum 1.
  HWY_INLINE void add(const V32 (&values)[kBatch]) {
    V32 bits[kBatch];
    UNROLL
    for (int i = 0; i < kBatch; ++i) {
      bits[i] = float_bits(values[i]);
      exponents_[i / 2] = Add(exponents_[i / 2], ShiftRight<23>(bits[i]));
    }
    add_mantissa_logs(bits);
  }

  // `count` is the number of values that the sum has taken.
  HWY_INLINE int32_t total(int sum, int count) const {
    const V32 logs = Add(Add(mantissa_logs_[2 * sum], mantissa_logs_[2 * sum + 1]),
                         ShiftLeft<kLogFractionBits>(exponents_[sum]));
    constexpr uint32_t kExcess = kLogUnit * (127 + kNoiseBits) - kLogOfCentre;
    return static_cast<int32_t>(ReduceSum(du32, BitCast(du32, logs)) - 2U * kLanes * kStart -
                                count * kExcess);
  }

 private:
#if HWY_NATIVE_FMA
  // The bits of the float 1.5 * 2^23. Near it, floats are whole numbers, so the step that adds a logarithm to
  // the sum also rounds it.
  static constexpr int32_t kStart = 0x4B400000;
  static constexpr int kLogOfCentre = 1015;

  HWY_INLINE void add_mantissa_logs(const V32 (&bits)[kBatch]) {
    // These are fitted so that this sequence of fused steps gives plain_log for every mantissa.
    constexpr float kCentre = 0x1.68effcp0F;
    constexpr float kPolynomial[] = {-0x1.3699fcp4F, 0x1.5dc352p5F, -0x1.040fb6p6F, 0x1.a5a2ep6F,
                                     -0x1.754c68p7F, 0x1.5f6f7p8F,  -0x1.73977ap9F, 0x1.05f3d2p11F};
    constexpr int kTerms = std::size(kPolynomial);
    VF centred[kBatch];
    VF slopes[kBatch];
    UNROLL
    for (int i = 0; i < kBatch; ++i) {
      const V32 mantissas = OrAnd(BitCast(d32, Set(df, 1.0F)), bits[i], Set(d32, 0x007FFF00));
      centred[i] = Sub(BitCast(df, mantissas), Set(df, kCentre));
      slopes[i] = Set(df, kPolynomial[0]);
    }
    UNROLL
    for (int term = 1; term < kTerms; ++term) {
      UNROLL
      for (int i = 0; i < kBatch; ++i) slopes[i] = MulAdd(slopes[i], centred[i], Set(df, kPolynomial[term]));
    }
    UNROLL
    for (int i = 0; i < kBatch; ++i) {
      mantissa_logs_[i] = BitCast(d32, MulAdd(slopes[i], centred[i], BitCast(df, mantissa_logs_[i])));
    }
  }
#else
  static constexpr int32_t kStart = 0;
  static constexpr int kLogOfCentre = 0;

  HWY_INLINE void add_mantissa_logs(const V32 (&bits)[kBatch]) {
    UNROLL
    for (int i = 0; i < kBatch; ++i) {
      const V32 mantissas = And(ShiftRight<8>(bits[i]), Set(d32, 0x7FFF));
      const V32 words = BitCast(d32, GatherIndex(du32, table_, ShiftRight<3>(mantissas)));
      mantissa_logs_[i] = Add(mantissa_logs_[i], ShiftRight<3>(Add(words, mantissas)));
    }
  }

  const uint32_t* table_ = log_table().data();
#endif

  V32 mantissa_logs_[kBatch];
  V32 exponents_[2];
};

// The sum of plain_log(value) - plain_log(kNoise) over `count` values; values_at(i) gives a vector of them.
template <class ValuesAt>
HWY_INLINE int32_t sum_logs(int count, ValuesAt values_at) {
  LogSums sums;
  for (int at = 0; at < count; at += LogSums::kBatch * kLanes) {
    sums.add({values_at(at), values_at(at + kLanes), values_at(at + 2 * kLanes), values_at(at + 3 * kLanes)});
  }
  return sums.total(0, count / 2) + sums.total(1, count / 2);
}

HWY_NOINLINE inline int32_t sum_source(const PixelList& pixels) {
  return sum_logs(pixels.size,
                  [&](int at) HWY_ATTR { return Add(Load(d32, pixels.reference + at), Set(d32, kNoise)); });
}

// The sums of the logarithms of the noise, and of noise plus signal.
struct ChannelLogs {
  int32_t noise;
  int32_t received;
};

// Replaces each variance and covariance by the noise and the signal of plain_channel. The list is not empty.
HWY_NOINLINE inline ChannelLogs split_variances(PixelList& pixels, double gain_limit) {
  constexpr int kStep = 2 * kLanes;
  const auto limit = Set(dd, gain_limit);
  const auto divide = [&](int first) HWY_ATTR __attribute__((always_inline)) {
    const Rebind<int32_t, decltype(dd)> half;
    UNROLL
    for (int i = 0; i < 4; ++i) {
      const int at = first + i * kLanes / 2;
      const auto reference = PromoteTo(dd, Load(half, pixels.reference + at));
      const auto variance = PromoteTo(dd, Load(half, pixels.variance_then_noise + at));
      const auto covariance = PromoteTo(dd, Load(half, pixels.covariance_then_signal + at));
      const auto gain = Div(covariance, Add(reference, Set(dd, kEpsilon)));
      const auto limited = Min(gain, limit);
      // Only a flat pixel's can be out of range, and then any value will do.
      Store(DemoteInRangeTo(half, Sub(variance, Mul(gain, covariance))), half,
            pixels.variance_then_noise + at);
      Store(DemoteInRangeTo(half, Mul(Mul(limited, limited), reference)), half,
            pixels.covariance_then_signal + at);
    }
  };
  // The divisions run ahead, so that the divider works while logarithms are taken.
  constexpr int kLead = 2 * kStep;
  const int size = pixels.size;
  LogSums sums;
  for (int first = -kLead; first < size; first += kStep) {
    if (first + kLead < size) divide(first + kLead);
    if (first < 0) continue;
    V32 batch[LogSums::kBatch];
    UNROLL
    for (int i = 0; i < 2; ++i) {
      const int at = first + i * kLanes;
      batch[i] = Add(Max(Load(d32, pixels.variance_then_noise + at), Zero(d32)), Set(d32, kNoise));
      batch[2 + i] = Add(batch[i], Load(d32, pixels.covariance_then_signal + at));
      Store(batch[i], d32, pixels.variance_then_noise + at);
    }
    sums.add(batch);
  }
  return {sums.total(0, size), sums.total(1, size)};
}

// A gain limit, as a cap on the signal.
class GainLimit {
 public:
  explicit GainLimit(double limit) : square_(limit * limit), cap_(SignalCap::of(limit)) {}

  // After split_variances with a limit that is no lower: calls `use` with a function that gives the vector of
  // limited signals at an index, and returns its result.
  template <class Use>
  HWY_INLINE auto with_signals(const PixelList& pixels, Use use) const {
    const auto capped_by = [&](auto cap_for) HWY_ATTR {
      return use([&](int at) HWY_ATTR {
        return Min(Load(d32, pixels.covariance_then_signal + at), cap_for(Load(d32, pixels.reference + at)));
      });
    };
    if (square_ == 1) return capped_by([](V32 variances) HWY_ATTR { return variances; });
    const V32 largest = Set(d32, static_cast<int32_t>(cap_.largest_variance));
    const auto square = Set(dd, square_);
    return capped_by([&](V32 variances) HWY_ATTR {
      const Rebind<int32_t, decltype(dd)> half;
      const V32 small = Min(variances, largest);
      return Combine(d32, DemoteInRangeTo(half, Mul(square, PromoteUpperTo(dd, small))),
                     DemoteInRangeTo(half, Mul(square, PromoteLowerTo(dd, small))));
    });
  }

 private:
  double square_;
  SignalCap cap_;
};

// The sum of the logarithms of noise plus signal, under a lower limit than that of split_variances.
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
