// From the moments of a tile's pixels to sums of logarithms.
#if defined(LOCKSTEP_VIF_INFORMATION_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LOCKSTEP_VIF_INFORMATION_INL_H
#undef LOCKSTEP_VIF_INFORMATION_INL_H
#else
#define LOCKSTEP_VIF_INFORMATION_INL_H
#endif

#include <cstdint>

#include "metrics/vif/cpu/logarithm-inl.h"
#include "metrics/vif/shortcuts.h"

#if LOCKSTEP_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace lockstep::vif::HWY_NAMESPACE {

using namespace lockstep::HWY_NAMESPACE;

// Flat pixels have a reference variance of 0, and other pixels that keep nothing have a covariance of 0.
// Either way their signal is 0 and their logarithms cancel, so the stages here need no masks.
struct PixelList {
  static constexpr int kCapacity = kBandHeight * kTileWidth;

  // The size is a multiple of kTileWidth.
  int size;
  alignas(64) int32_t reference[kCapacity];
  alignas(64) int32_t variance_then_noise[kCapacity];
  alignas(64) int32_t covariance_then_signal[kCapacity];
};

using VD = Vec<decltype(dd)>;
constexpr Rebind<int32_t, decltype(dd)> kHalf;

// The values must fit 32 bits.
HWY_INLINE V32 truncate(VD lower, VD upper) {
#if HWY_ARCH_ARM || HWY_TARGET <= HWY_AVX3
  const Repartition<int64_t, decltype(dd)> whole;
  return ConcatEven(d32, BitCast(d32, ConvertInRangeTo(whole, upper)),
                    BitCast(d32, ConvertInRangeTo(whole, lower)));
#else
  return Combine(d32, DemoteInRangeTo(kHalf, upper), DemoteInRangeTo(kHalf, lower));
#endif
}

// Loads the lower or the upper half of a vector in memory.
HWY_INLINE VD load_as_doubles(const int32_t* vector, int upper) {
#if HWY_ARCH_ARM
  const int32x4_t values = Load(d32, vector).raw;
  return VD(vcvtq_f64_s64(upper != 0 ? vmovl_high_s32(values) : vmovl_s32(vget_low_s32(values))));
#else
  return PromoteTo(dd, Load(kHalf, vector + upper * kLanes / 2));
#endif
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

// Computes plain_channel and its logarithms in four steps that work on consecutive vectors, because one
// vector's chain of operations is longer than the processor looks ahead.
class ChannelSteps {
 public:
  HWY_INLINE ChannelSteps(PixelList& pixels, double gain_limit)
      : pixels_(pixels), limit_(Set(dd, gain_limit)) {}

  HWY_INLINE void divide(int at) {
    UNROLL
    for (int i = 0; i < 2; ++i) {
      reference_[i] = load_as_doubles(pixels_.reference + at, i);
      covariance_[i] = load_as_doubles(pixels_.covariance_then_signal + at, i);
      gain_[i] = Div(covariance_[i], Add(reference_[i], Set(dd, kEpsilon)));
    }
  }

  HWY_INLINE void split(int at) {
    VD unexplained[2];
    VD signal[2];
    UNROLL
    for (int i = 0; i < 2; ++i) {
      const VD variance = load_as_doubles(pixels_.variance_then_noise + at, i);
      const VD limited = Min(gain_[i], limit_);
      unexplained[i] = Sub(variance, Mul(gain_[i], covariance_[i]));
      signal[i] = Mul(Mul(limited, limited), reference_[i]);
    }
    // Only a flat pixel's values can be out of range, and then any result will do.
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
  // Runs the steps `first` to `last`, the latest first. The division works on the vector at `at`.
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

  // Calls `use` with a function that gives the vector of limited signals at an index, and returns its result.
  // split_variances must have run with a limit that is no lower.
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

// Returns the sum of the logarithms of noise plus signal, under a lower limit than that of split_variances.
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
