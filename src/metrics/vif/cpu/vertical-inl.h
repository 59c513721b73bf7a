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
// phase takes all the registers, so the fence keeps the compiler from mixing two.
template <class SumUp, class StoreHalf>
HWY_INLINE void for_phases(SumUp sum_up, StoreHalf store) {
  for (ptrdiff_t half = 0; half < 2; ++half) {
    V32 even[1][kBandHeight];
    V32 odd[1][kBandHeight];
    sum_up(2 * half, even);
    HWY_FENCE;
    sum_up(2 * half + 1, odd);
    UNROLL
    for (int y = 0; y < kBandHeight; ++y) store(y, half, even[0][y], odd[0][y]);
  }
}

// How samples go into a filter and their rounded means come out. 8-bit samples need no flipping, so their
// sums are flipped instead.
template <bool kBytes>
struct SampleMeans {
  static constexpr int32_t kStart = kBytes ? (1 << 7) - static_cast<int32_t>(kFlippedBit << 8) : kRounding;

  static HWY_INLINE V16 input(V16 samples) { return kBytes ? samples : flip(samples); }
  static HWY_INLINE V16 output(V32 even, V32 odd) { return weave < kBytes ? 8 : 16 > (even, odd); }
};

// Computes the means of the even rows, with the next scale's taps.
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
      return as_pairs<kNextScale - 1>(Means::input(band[offset / 2].load(2 * half + parity)));
    });
    UNROLL
    for (int y = 0; y < kRows; ++y) {
      columns.store(Columns::kNextLevel, y, half, Means::output(sums[0][y], sums[1][y]));
    }
  }
}

// Computes the means of 16-bit samples.
template <int kScale>
HWY_NOINLINE HWY_FLATTEN void filter_means_down(const TapTable& table, const RowPair* band, Columns columns) {
  using Means = SampleMeans<false>;
  const Taps<kScale> taps(table);
  for_phases(
      [&](ptrdiff_t phase, auto& sums) HWY_ATTR {
        start(sums[0], Means::kStart);
        filter<1>(taps, sums, [&](int /*stream*/, int offset) HWY_ATTR {
          return as_pairs<kScale>(Means::input(band[offset / 2].load(phase)));
        });
      },
      [&](int y, ptrdiff_t half, V32 even, V32 odd)
          HWY_ATTR { columns.store(Columns::kMeans, y, half, Means::output(even, odd)); });
}

// Samples deeper than this leave no room in a signed word for the sum of two.
constexpr int kDeepestFolded = 14;

// Does the first level's halve_down and filter_means_down in one, with half the multiplies: rows that are
// equally far above and below are added first, and both filters use those sums.
template <bool kBytes>
HWY_NOINLINE HWY_FLATTEN void fold_means_down(const TapTable& table, const RowPair* band, Columns columns) {
  constexpr int kDepth = kBytes ? 8 : kDeepestFolded;
  // The filter reaches this many pairs of rows to each side.
  constexpr int kSide = kMargin / 2;
  const V32 start = Set(d32, (1 << (kDepth - 1)) - static_cast<int32_t>(kFlippedBit << kDepth));
  static_assert(tap(0, 0) % 2 == 0 && tap(1, 0) % 2 == 0, "the centre's tap is halved");
  const Taps<0> taps(table);
  const Taps<1> next_taps(table);
  for (ptrdiff_t half = 0; half < 2; ++half) {
    // The first index is the phase within this half.
    WordPairs pairs[2][kBandHeight / 2 + 2 * kSide];
    UNROLL
    for (int first = 0; first < kBandHeight / 2; ++first) {
      V32 next[2] = {start, start};
      V32 even[2] = {start, start};
      V32 odd[2];
      UNROLL
      for (int phase = 0; phase < 2; ++phase) {
        UNROLL
        for (int n = first == 0 ? 0 : first + 2 * kSide; n <= first + 2 * kSide; ++n) {
          const auto samples = BitCast(du16, band[n - kSide].load(2 * half + phase));
          pairs[phase][n] = as_pairs<0>(BitCast(d16, kBytes ? samples : ShiftRight<16 - kDepth>(samples)));
        }
        const WordPairs* centre = pairs[phase] + first + kSide;
        odd[phase] = taps.apply_centre(*centre, start);
        UNROLL
        for (int n = 0; n < kSide; ++n) {
          // The lower row comes first in these pairs.
          const WordPairs above = centre[-n].with_seconds_of(centre[-n - 1]);
          const WordPairs folded = above.plus(centre[n]);
          even[phase] = taps.apply_folded(2 * n, folded, even[phase]);
          if (2 * n <= kReach<1>) next[phase] = next_taps.apply_folded(2 * n, folded, next[phase]);
          odd[phase] = taps.apply_folded(2 * n + 1, above.plus(centre[n + 1]), odd[phase]);
        }
        even[phase] = taps.apply_folded(kMargin, centre[-kSide].plus(centre[kSide]), even[phase]);
      }
      columns.store(Columns::kNextLevel, first, half, weave<kDepth>(next[0], next[1]));
      columns.store(Columns::kMeans, 2 * first, half, weave<kDepth>(even[0], even[1]));
      columns.store(Columns::kMeans, 2 * first + 1, half, weave<kDepth>(odd[0], odd[1]));
    }
  }
}

// Computes the 32-bit means of the products of two pictures, as a plane of low words and the next one of high
// words. Meanwhile it prefetches the band at `upcoming`.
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
      return as_pairs<kScale>(flip(BitCast(d16, high ? MulHigh(left, right) : Mul(left, right))));
    });
  };
  for_phases(
      [&](ptrdiff_t phase, auto& sums) HWY_ATTR {
        start(sums[0], kBytes ? 0 : kUnflip + kRounding);
        add_words(/*high=*/false, phase, sums);
        if constexpr (!kBytes) {
          UNROLL
          for (V32& sum : sums[0]) sum = shift_right_unsigned<16>(sum);
          // Loading the samples again costs less than keeping them.
          HWY_FENCE;
          add_words(/*high=*/true, phase, sums);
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
