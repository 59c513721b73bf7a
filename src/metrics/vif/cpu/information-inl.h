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

using VD = Vec<decltype(dd)>;
constexpr Rebind<int32_t, decltype(dd)> kHalf;

// Of values that are in range.
HWY_INLINE V32 truncate(VD lower, VD upper) {
  return Combine(d32, DemoteInRangeTo(kHalf, upper), DemoteInRangeTo(kHalf, lower));
}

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

// A sum of plain_log(value) - plain_log(kNoise), over no more than a PixelList. Each vector goes through
// reduce() and then add(), and callers put other work between the two to hide their latency.
#if HWY_NATIVE_FMA
// The top three bits of the mantissa choose a factor that brings it near kCentre, where four terms do. The
// numbers are fitted so that this sequence of fused steps gives plain_log for every mantissa.
class LogSum {
 public:
  HWY_INLINE LogSum() : eighths_(Zero(d32)), rest_(BitCast(df, Set(d32, kStart))) {}

  HWY_INLINE VF reduce(V32 values) {
    const V32 bits = float_bits(values);
    const V32 eighths = ShiftRight<20>(bits);
    eighths_ = Add(eighths_, eighths);
    const V32 mantissas = OrAnd(BitCast(d32, Set(df, 1.0F)), bits, Set(d32, 0x007FFF00));
    return MulSub(factors_for(eighths), BitCast(df, mantissas), Set(df, kCentre));
  }

  HWY_INLINE void add(VF offset) {
    VF slope = Sub(Set(df, 0x1.c19f14p2F), offset);
    slope = MulAdd(slope, offset, Set(df, -0x1.b5120ap5F));
    slope = MulAdd(slope, offset, Set(df, 0x1.1c186cp9F));
    rest_ = MulAdd(slope, offset, rest_);
  }

  // `count` is the number of values that the sum has taken.
  HWY_INLINE int32_t total(int count) const {
    const V32 logs = Add(ShiftLeft<kLogFractionBits - 3>(eighths_), BitCast(d32, rest_));
    constexpr uint32_t kExcess = kLogUnit * (127 + kNoiseBits) - kLogOfFirstCentre;
    return static_cast<int32_t>(ReduceSum(du32, BitCast(du32, logs)) - kLanes * uint32_t{kStart} -
                                count * kExcess);
  }

 private:
  // The bits of the float 1.5 * 2^23. Near it, floats are whole numbers, so the step that adds a logarithm to
  // the sum also rounds it.
  static constexpr int32_t kStart = 0x4B400000;
  static constexpr float kCentre = 0x1.4cce14p2F;
  static constexpr int kLogOfFirstCentre = 210;  // each later one is an eighth of a bit higher

  static HWY_INLINE VF factors_for(V32 eighths) {
    alignas(64) static constexpr float kFactors[16] = {
        0x1.35f8dep2F, 0x1.1c3ee6p2F, 0x1.04a78ap2F, 0x1.de0ad8p1F, 0x1.b65de6p1F, 0x1.91fbfp1F,
        0x1.709efep1F, 0x1.5206eap1F, 0x1.35f8dep2F, 0x1.1c3ee6p2F, 0x1.04a78ap2F, 0x1.de0ad8p1F,
        0x1.b65de6p1F, 0x1.91fbfp1F,  0x1.709efep1F, 0x1.5206eap1F};
#if HWY_ARCH_X86  // It ignores the upper bits of an index.
    return TableLookupLanes(Load(df, kFactors), decltype(IndicesFromVec(df, eighths)){eighths.raw});
#else
    return TwoTablesLookupLanes(df, Load(df, kFactors), Load(df, kFactors + kLanes),
                                IndicesFromVec(df, And(eighths, Set(d32, 7))));
#endif
  }

  V32 eighths_;
  VF rest_;
};
#else
class LogSum {
 public:
  HWY_INLINE LogSum() : exponents_(Zero(d32)), rest_(Zero(d32)) {}

  HWY_INLINE VF reduce(V32 values) {
    const V32 bits = float_bits(values);
    exponents_ = Add(exponents_, ShiftRight<23>(bits));
    return BitCast(df, bits);
  }

  HWY_INLINE void add(VF value) {
    const V32 mantissas = And(ShiftRight<8>(BitCast(d32, value)), Set(d32, 0x7FFF));
    const V32 words = BitCast(d32, GatherIndex(du32, table_, ShiftRight<3>(mantissas)));
    rest_ = Add(rest_, ShiftRight<3>(Add(words, mantissas)));
  }

  HWY_INLINE int32_t total(int count) const {
    return ReduceSum(d32, Add(ShiftLeft<kLogFractionBits>(exponents_), rest_)) -
           count * kLogUnit * (127 + kNoiseBits);
  }

 private:
  const uint32_t* table_ = log_table().data();
  V32 exponents_;
  V32 rest_;
};
#endif

// The sum of plain_log(value) - plain_log(kNoise) over `count` values, a multiple of kTileWidth.
// values_at(i) gives a vector of them.
template <class ValuesAt>
HWY_INLINE int32_t sum_logs(int count, ValuesAt values_at) {
  if (count == 0) return 0;
  LogSum sum;
  VF reduced[kPhases];
  UNROLL
  for (int i = 0; i < kPhases; ++i) reduced[i] = sum.reduce(values_at(i * kLanes));
  for (int at = kTileWidth; at < count; at += kTileWidth) {
    UNROLL
    for (int i = 0; i < kPhases; ++i) {
      sum.add(reduced[i]);
      reduced[i] = sum.reduce(values_at(at + i * kLanes));
    }
  }
  UNROLL
  for (const VF& last : reduced) sum.add(last);
  return sum.total(count);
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

// plain_channel and its logarithms, in four steps that work on consecutive vectors. One vector's chain is
// longer than the processor looks ahead.
class ChannelSteps {
 public:
  HWY_INLINE ChannelSteps(PixelList& pixels, double gain_limit)
      : pixels_(pixels), limit_(Set(dd, gain_limit)) {}

  HWY_INLINE void divide(int at) {
    UNROLL
    for (int i = 0; i < 2; ++i) {
      reference_[i] = PromoteTo(dd, Load(kHalf, pixels_.reference + at + i * kLanes / 2));
      covariance_[i] = PromoteTo(dd, Load(kHalf, pixels_.covariance_then_signal + at + i * kLanes / 2));
      gain_[i] = Div(covariance_[i], Add(reference_[i], Set(dd, kEpsilon)));
    }
  }

  HWY_INLINE void split(int at) {
    VD unexplained[2];
    VD signal[2];
    UNROLL
    for (int i = 0; i < 2; ++i) {
      const VD variance = PromoteTo(dd, Load(kHalf, pixels_.variance_then_noise + at + i * kLanes / 2));
      const VD limited = Min(gain_[i], limit_);
      unexplained[i] = Sub(variance, Mul(gain_[i], covariance_[i]));
      signal[i] = Mul(Mul(limited, limited), reference_[i]);
    }
    // Only a flat pixel's can be out of range, and then any value will do.
    unexplained_ = truncate(unexplained[0], unexplained[1]);
    signal_ = truncate(signal[0], signal[1]);
  }

  HWY_INLINE void reduce(int at) {
    const V32 noise = Add(Max(unexplained_, Zero(d32)), Set(d32, kNoise));
    Store(noise, d32, pixels_.variance_then_noise + at);
    Store(signal_, d32, pixels_.covariance_then_signal + at);
    reduced_[0] = sums_[0].reduce(noise);
    reduced_[1] = sums_[1].reduce(Add(noise, signal_));
  }

  HWY_INLINE void add() {
    sums_[0].add(reduced_[0]);
    sums_[1].add(reduced_[1]);
  }

  HWY_INLINE ChannelLogs totals(int count) const { return {sums_[0].total(count), sums_[1].total(count)}; }

 private:
  PixelList& pixels_;
  VD limit_;
  VD reference_[2]{};
  VD covariance_[2]{};
  VD gain_[2]{};
  V32 unexplained_{};
  V32 signal_{};
  VF reduced_[2]{};
  LogSum sums_[2];
};

// Replaces each variance and covariance by the noise and the signal of plain_channel. The list is not empty.
HWY_NOINLINE inline ChannelLogs split_variances(PixelList& pixels, double gain_limit) {
  ChannelSteps steps(pixels, gain_limit);
  const int size = pixels.size;
  // Runs those of the steps `first` to `last`, latest first. The division is of the vector at `at`.
  const auto run = [&](int at, int first, int last) HWY_ATTR __attribute__((always_inline)) {
    if (last == 3) steps.add();
    if (first <= 2 && last >= 2) steps.reduce(at - 2 * kLanes);
    if (first <= 1 && last >= 1) steps.split(at - kLanes);
    if (first == 0) steps.divide(at);
  };
  UNROLL
  for (int i = 0; i < 3; ++i) run(i * kLanes, 0, i);
  for (int at = 3 * kLanes; at < size; at += kLanes) run(at, 0, 3);
  UNROLL
  for (int i = 0; i < 3; ++i) run(size + i * kLanes, i + 1, 3);
  return steps.totals(size);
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
      const V32 small = Min(variances, largest);
      return truncate(Mul(square, PromoteLowerTo(dd, small)), Mul(square, PromoteUpperTo(dd, small)));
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
