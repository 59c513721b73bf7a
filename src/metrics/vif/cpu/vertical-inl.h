// The vertical pass over one tile of one picture.
//
// With kBytes, samples are 0 to 255 and their products fit one word. Otherwise they are 16 bits wide.
#if defined(LOCKSTEP_VIF_VERTICAL_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LOCKSTEP_VIF_VERTICAL_INL_H
#undef LOCKSTEP_VIF_VERTICAL_INL_H
#else
#define LOCKSTEP_VIF_VERTICAL_INL_H
#endif

#include <hwy/cache_control.h>

#include <algorithm>
#include <cstdint>

#include "metrics/vif/cpu/filter-inl.h"

#if LOCKSTEP_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace lockstep::vif::HWY_NAMESPACE {

using namespace lockstep::HWY_NAMESPACE;

// Each step makes this many rows of the even and of the odd columns: eight sums hide the multiplier's
// latency.
constexpr int kStepRows = 4;

HWY_INLINE V16 flip(V16 words) { return Xor(words, Set(d16, INT16_MIN)); }

// Bits kFrom to kFrom + 15 of each lane of `even` and of `odd`, in alternate words.
template <int kFrom>
HWY_INLINE V16 weave(V32 even, V32 odd) {
  if constexpr (kFrom > 0) even = shift_right_unsigned<kFrom>(even);
  if constexpr (kFrom < 16) odd = ShiftLeft<16 - kFrom>(odd);
  return OddEven(BitCast(d16, odd), BitCast(d16, even));
}

// Two rows of a run of columns. A 32-bit lane holds one column of both.
struct RowPair {
  HWY_INLINE RowPair(const BandRows& rows, int pair, int x) {
    const int16_t* upper_row = rows[2 * pair] + x;
    const int16_t* lower_row = rows[2 * pair + 1] + x;
    hwy::Prefetch(upper_row + kTileWidth);
    hwy::Prefetch(lower_row + kTileWidth);
    const V32 upper = BitCast(d32, Load(d16, upper_row));
    const V32 lower = BitCast(d32, Load(d16, lower_row));
    by_parity[0] = weave<0>(upper, lower);
    by_parity[1] = weave<16>(upper, lower);
  }

  V16 by_parity[2];  // of the column
};

// The filter's input for one run of a band: samples, then each product's low and, unless kBytes, high words.
template <bool kBytes, int kProducts>
struct PairedRows {
  static constexpr int kProductWords = kBytes ? 1 : 2;
  static constexpr int kPlanes = 1 + kProducts * kProductWords;
  static constexpr int kPairStep = kPlanes * 2 * kRunWidth;

  HWY_INLINE void set(int pair, const BandRows& own_rows, const BandRows& reference_rows, int x) {
    const RowPair own(own_rows, pair, x);
    UNROLL
    for (int parity = 0; parity < 2; ++parity) {
      Store(kBytes ? own.by_parity[parity] : flip(own.by_parity[parity]), d16, words[pair][0][parity]);
    }
    set_product(pair, 1, own, own);
    if constexpr (kProducts == 2) set_product(pair, 1 + kProductWords, own, RowPair(reference_rows, pair, x));
  }

  HWY_INLINE void set_product(int pair, int plane, const RowPair& first, const RowPair& second) {
    UNROLL
    for (int parity = 0; parity < 2; ++parity) {
      const auto left = BitCast(du16, first.by_parity[parity]);
      const auto right = BitCast(du16, second.by_parity[parity]);
      Store(flip(BitCast(d16, Mul(left, right))), d16, words[pair][plane][parity]);
      if constexpr (!kBytes)
        Store(flip(BitCast(d16, MulHigh(left, right))), d16, words[pair][plane + 1][parity]);
    }
  }

  // Adds to the sums of both parities, for rows from 2 * pair + kReach on.
  template <int kSpacing, int kScale, int kRows>
  HWY_INLINE void filter_down(const Taps<kScale>& taps, int pair, int plane, V32 (&sums)[2][kRows]) const {
    filter<kSpacing>(taps, words[pair][plane][0], kRunWidth, kPairStep, sums);
  }

  alignas(64) int16_t words[kBandHeight / 2 + kMargin][kPlanes][2][kRunWidth];
};

// Stores a run in a row of Columns, and keeps the previous tile's beside it.
HWY_INLINE void push(V16 run, int16_t* row) {
  Store(Load(d16, row + kTileWidth), d16, row);
  Store(run, d16, row + kTileWidth);
}

// The rounded means of kStepRows / kSpacing rows. `row_at(i)` says where each goes.
template <int kSpacing, int kScale, bool kBytes, int kProducts, class RowAt>
HWY_INLINE void filter_samples_down(const Taps<kScale>& taps, const PairedRows<kBytes, kProducts>& paired,
                                    int pair, RowAt row_at) {
  constexpr int kRows = kStepRows / kSpacing;
  constexpr int kShift = kBytes ? 8 : 16;
  // Bytes come in unflipped, so their sums are flipped here.
  constexpr int32_t kStart = kBytes ? (1 << 7) - (1 << 23) : kRounding;
  V32 sums[2][kRows];
  start(sums[0], kStart);
  start(sums[1], kStart);
  paired.template filter_down<kSpacing>(taps, pair, 0, sums);
  UNROLL
  for (int i = 0; i < kRows; ++i) push(weave<kShift>(sums[0][i], sums[1][i]), row_at(i));
}

// The 32-bit means of one product for kStepRows rows, as planes of low and of high words.
template <int kScale, bool kBytes, int kProducts>
HWY_INLINE void filter_product_down(const Taps<kScale>& taps, const PairedRows<kBytes, kProducts>& paired,
                                    int pair, int product, int x, Columns& columns) {
  V32 sums[2][kStepRows];
  start(sums[0], kBytes ? 0 : kUnflip + kRounding);
  start(sums[1], kBytes ? 0 : kUnflip + kRounding);
  const int plane = 1 + product * paired.kProductWords;
  paired.template filter_down<1>(taps, pair, plane, sums);
  if constexpr (!kBytes) {
    UNROLL
    for (int i = 0; i < 2 * kStepRows; ++i) sums[i % 2][i / 2] = shift_right_unsigned<16>(sums[i % 2][i / 2]);
    paired.template filter_down<1>(taps, pair, plane + 1, sums);
  }
  UNROLL
  for (int i = 0; i < kStepRows; ++i) {
    auto& planes = columns.moments[2 * pair + i];
    push(flip(weave<0>(sums[0][i], sums[1][i])), planes[Columns::kSquaresLow + 2 * product] + x);
    push(weave<16>(sums[0][i], sums[1][i]), planes[Columns::kSquaresHigh + 2 * product] + x);
  }
}

struct TileArea {
  int left;
  int width;  // inside the level
  int height;
};

// kProducts is 1 for the reference, and 2 for a distorted picture, which also has its product with the
// reference. Without `with_moments` it only works toward the next level.
template <int kScale, bool kBytes, int kProducts>
HWY_NOINLINE void filter_vertically(const TapTable& table, const BandRows& own_rows,
                                    const BandRows& reference_rows, TileArea tile, bool with_moments,
                                    Columns& columns) {
  constexpr int kNext = std::min(kScale + 1, kScales - 1);
  const Taps<kScale> taps(table);
  const Taps<kNext> next_taps(table);
  PairedRows<kBytes, kProducts> paired;
  for (int x = 0; x < kTileWidth; x += kRunWidth) {
    const int column = tile.left + kMargin + x;
    for (int pair = 0; pair < kReach<kScale>; ++pair) paired.set(pair, own_rows, reference_rows, column);
    for (int pair = 0; 2 * pair < tile.height; pair += kStepRows / 2) {
      UNROLL
      for (int i = 0; i < kStepRows / 2; ++i) {
        paired.set(pair + kReach<kScale> + i, own_rows, reference_rows, column);
      }
      if constexpr (kNext > kScale) {
        filter_samples_down<2>(next_taps, paired, pair + (kReach<kScale> - kReach<kNext>) / 2,
                               [&](int i) { return columns.next_level[pair + i] + x; });
      }
      if (!with_moments) continue;
      filter_samples_down<1>(taps, paired, pair,
                             [&](int i) { return columns.moments[2 * pair + i][Columns::kMeans] + x; });
      for (int product = 0; product < kProducts; ++product) {
        filter_product_down(taps, paired, pair, product, x, columns);
      }
    }
  }
}

}  // namespace lockstep::vif::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
