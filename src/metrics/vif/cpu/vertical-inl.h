// The vertical pass over one block of one picture. `band` points at the pair with the band's first row.
//
// With kBytes, samples are 0 to 255 and their products fit one word. Otherwise they are 16 bits wide.
#if defined(LOCKSTEP_VIF_VERTICAL_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LOCKSTEP_VIF_VERTICAL_INL_H
#undef LOCKSTEP_VIF_VERTICAL_INL_H
#else
#define LOCKSTEP_VIF_VERTICAL_INL_H
#endif

#include <cstdint>

#include "metrics/vif/cpu/filter-inl.h"

#if LOCKSTEP_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace lockstep::vif::HWY_NAMESPACE {

using namespace lockstep::HWY_NAMESPACE;

// Runs sum_up(phase, sums) for each phase, and store(y, half, even, odd) for each row of each two phases. One
// phase takes all the registers.
template <class SumUp, class StoreHalf>
HWY_INLINE void for_phases(SumUp sum_up, StoreHalf store) {
  alignas(64) int32_t waiting[kBandHeight][kLanes];
  for (ptrdiff_t phase = 0; phase < kPhases; ++phase) {
    V32 sums[1][kBandHeight];
    sum_up(phase, sums);
    if (phase % 2 == 0) {
      UNROLL
      for (int y = 0; y < kBandHeight; ++y) Store(sums[0][y], d32, waiting[y]);
    } else {
      UNROLL
      for (int y = 0; y < kBandHeight; ++y) store(y, phase / 2, Load(d32, waiting[y]), sums[0][y]);
    }
  }
}

// How samples go into a filter and their rounded means come out. Bytes need no flipping, so their sums are
// flipped instead.
template <bool kBytes>
struct SampleMeans {
  static constexpr int32_t kStart = kBytes ? (1 << 7) - (1 << 23) : kRounding;

  static HWY_INLINE V16 input(V16 samples) { return kBytes ? samples : flip(samples); }
  static HWY_INLINE V16 output(V32 even, V32 odd) { return weave < kBytes ? 8 : 16 > (even, odd); }
};

// The means of the even rows, with the next scale's taps.
template <int kNextScale, bool kBytes>
HWY_NOINLINE HWY_FLATTEN void halve_down(const TapTable& table, const RowPair* band, Columns columns) {
  using Means = SampleMeans<kBytes>;
  constexpr int kRows = kBandHeight / 2;
  const Taps<kNextScale> taps(table);
  for (ptrdiff_t half = 0; half < 2; ++half) {
    V32 sums[2][kRows];
    start(sums[0], Means::kStart);
    start(sums[1], Means::kStart);
    filter<2>(taps, sums, [&](int parity, int offset) HWY_ATTR {
      return Means::input(band[offset / 2].load(2 * half + parity));
    });
    UNROLL
    for (int y = 0; y < kRows; ++y) {
      columns.store(Columns::kNextLevel, y, half, Means::output(sums[0][y], sums[1][y]));
    }
  }
}

template <int kScale, bool kBytes>
HWY_NOINLINE HWY_FLATTEN void filter_means_down(const TapTable& table, const RowPair* band, Columns columns) {
  using Means = SampleMeans<kBytes>;
  const Taps<kScale> taps(table);
  for_phases(
      [&](ptrdiff_t phase, auto& sums) HWY_ATTR {
        start(sums[0], Means::kStart);
        filter<1>(taps, sums, [&](int /*stream*/, int offset) HWY_ATTR {
          return Means::input(band[offset / 2].load(phase));
        });
      },
      [&](int y, ptrdiff_t half, V32 even, V32 odd)
          HWY_ATTR { columns.store(Columns::kMeans, y, half, Means::output(even, odd)); });
}

// The 32-bit means of the products of two pictures, as a plane of low words and the next one of high words.
// Meanwhile it fetches the band at `upcoming`.
template <int kScale, bool kBytes>
HWY_NOINLINE HWY_FLATTEN void filter_products_down(const TapTable& table, const RowPair* first,
                                                   const RowPair* second, const RowPair* upcoming,
                                                   Columns planes) {
  const Taps<kScale> taps(table);
  const auto add_words = [&](bool high, ptrdiff_t phase, auto& sums) HWY_ATTR {
    filter<1>(taps, sums, [&](int /*stream*/, int offset) HWY_ATTR {
      if (!high) hwy::Prefetch(upcoming[offset / 2].phases[phase]);
      const auto left = BitCast(du16, first[offset / 2].load(phase));
      const auto right = BitCast(du16, second[offset / 2].load(phase));
      return flip(BitCast(d16, high ? MulHigh(left, right) : Mul(left, right)));
    });
  };
  for_phases(
      [&](ptrdiff_t phase, auto& sums) HWY_ATTR {
        start(sums[0], kBytes ? 0 : kUnflip + kRounding);
        add_words(false, phase, sums);
        if constexpr (!kBytes) {
          UNROLL
          for (V32& sum : sums[0]) sum = shift_right_unsigned<16>(sum);
          HWY_FENCE;  // loading the samples again costs less than keeping them
          add_words(true, phase, sums);
        }
      },
      [&](int y, ptrdiff_t half, V32 even, V32 odd) HWY_ATTR {
        planes.store(0, y, half, flip(weave<0>(even, odd)));
        planes.store(1, y, half, weave<16>(even, odd));
      });
}

}  // namespace lockstep::vif::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
