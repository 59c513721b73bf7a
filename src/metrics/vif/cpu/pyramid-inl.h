// Fills the levels of the pyramid, a block at a time: the first from the picture, and each other one from the
// level before it.
#if defined(LOCKSTEP_VIF_PYRAMID_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LOCKSTEP_VIF_PYRAMID_INL_H
#undef LOCKSTEP_VIF_PYRAMID_INL_H
#else
#define LOCKSTEP_VIF_PYRAMID_INL_H
#endif

#include <hwy/cache_control.h>

#include <algorithm>
#include <cstdint>

#include "lockstep/picture.h"
#include "metrics/vif/cpu/filter-inl.h"
#include "simd/row_fetcher.h"

#if LOCKSTEP_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace lockstep::vif::HWY_NAMESPACE {

using namespace lockstep::HWY_NAMESPACE;

// A plane of a picture, mirrored at its edges.
struct Source {
  Plane plane;
  int width;
  int height;
  int depth;
};

// 8-bit samples stay as they are. Deeper samples move up by `shift`, to 16 bits.
template <class Sample>
HWY_INLINE void pair_rows(const Sample* even, const Sample* odd, int shift, RowPair& pair) {
  const Repartition<Sample, decltype(d32)> d;
  if constexpr (sizeof(Sample) == 1) {
    const V32 upper = BitCast(d32, LoadU(d, even));
    const V32 lower = BitCast(d32, LoadU(d, odd));
    const V16 halves[2] = {WordPairs::woven<0>(upper, lower).words(),
                           WordPairs::woven<16>(upper, lower).words()};
    UNROLL
    for (int half = 0; half < 2; ++half) {
      pair.store(2 * half, And(halves[half], Set(d16, 0xFF)));
      pair.store(2 * half + 1, BitCast(d16, ShiftRight<8>(BitCast(du16, halves[half]))));
    }
  } else {
    const auto load = [&](const Sample* from)
                          HWY_ATTR { return BitCast(d32, ShiftLeftSame(LoadU(d, from), shift)); };
    const V32 upper[2] = {load(even), load(even + 2 * kLanes)};
    const V32 lower[2] = {load(odd), load(odd + 2 * kLanes)};
    const V32 halves[2][2] = {{ConcatEven(d32, upper[1], upper[0]), ConcatEven(d32, lower[1], lower[0])},
                              {ConcatOdd(d32, upper[1], upper[0]), ConcatOdd(d32, lower[1], lower[0])}};
    UNROLL
    for (int half = 0; half < 2; ++half) {
      pair.store(2 * half, WordPairs::woven<0>(halves[half][0], halves[half][1]).words());
      pair.store(2 * half + 1, WordPairs::woven<16>(halves[half][0], halves[half][1]).words());
    }
  }
}

// Copies a block's part of a row, mirrored where the block overhangs the row.
template <class Sample>
HWY_INLINE void copy_mirrored(const Sample* row, int width, int left, Sample (&copy)[kTileWidth]) {
  const int right = left + kTileWidth;
  const int first = std::max(left, 0);
  if (first < width) std::copy(row + first, row + std::min(right, width), copy + (first - left));
  for (int x = std::max(left, -kMargin); x < 0; ++x) copy[x - left] = row[mirror(x, width)];
  for (int x = std::max(left, width); x < std::min(right, width + kMargin); ++x) {
    copy[x - left] = row[mirror(x, width)];
  }
}

// Brings the rows of a picture into the first level as the bands need them.
template <class Sample>
class BandReader {
 public:
  // Finds the rows that the band at `top` is the first to read.
  void find_rows(const Source& source, int top) {
    const int first = top == 0 ? -kMargin : top + kMargin;
    first_pair_ = first / 2;
    count_ = top + kBandHeight + kMargin - first;
    width_ = source.width;
    shift_ = 16 - source.depth;
    for (int i = 0; i < count_; ++i) {
      rows_[i] = source.plane.row<const Sample>(mirror(first + i, source.height));
    }
    ahead_.start(source.plane, top + kBandHeight + kMargin, source.height, width_ * sizeof(Sample));
  }

  // Prefetches a quarter of this block's share of the next band. More at once would stall the processor.
  HWY_INLINE void fetch_ahead(int part) {
    constexpr size_t kShare = kBandHeight * kTileWidth * sizeof(Sample);
    constexpr size_t kLine = simd::RowFetcher::kLineBytes;
    ahead_.fetch(((part + 1) * kShare / 4 / kLine - part * kShare / 4 / kLine) * kLine);
  }

  HWY_NOINLINE void read(int block, Level& level) const {
    const int left = first_column(block);
    const int count = count_;
    const int shift = shift_;
    RowPair* pairs = level.at(block, first_pair_);
    if (left < 0 || left + kTileWidth > width_) {
      Sample copies[2][kTileWidth]{};
      for (int i = 0; i < count; i += 2) {
        copy_mirrored(rows_[i], width_, left, copies[0]);
        copy_mirrored(rows_[i + 1], width_, left, copies[1]);
        pair_rows(copies[0], copies[1], shift, *pairs++);
      }
      return;
    }
    const int ahead = std::min(left + 2 * kTileWidth, width_ - kTileWidth);
    for (int i = 0; i < count; i += 2) {
      UNROLL
      for (size_t x = 0; x < kTileWidth; x += 64 / sizeof(Sample)) {
        hwy::Prefetch(rows_[i] + ahead + x);
        hwy::Prefetch(rows_[i + 1] + ahead + x);
      }
      pair_rows(rows_[i] + left, rows_[i + 1] + left, shift, *pairs++);
    }
  }

 private:
  const Sample* rows_[kBandHeight + 2 * kMargin]{};
  simd::RowFetcher ahead_;
  int first_pair_ = 0;
  int count_ = 0;
  int width_ = 0;
  int shift_ = 0;
};

// After halve_down, writes two pairs of rows of the level that kNextScale measures. It lags by most of a
// block, so that block n gives the nth half block there: `half` of the block at `next`.
template <int kNextScale>
HWY_NOINLINE void halve_along(const TapTable& table, Columns columns, RowPair* next, int half) {
  const Taps<kNextScale> taps(table);
  constexpr int kRows = kBandHeight / 2;
  V32 sums[kRows][2];
  UNROLL
  for (auto& row : sums) start(row, kUnflip + kRounding);
  filter<2>(taps, sums, [&](int y, int offset) HWY_ATTR {
    return columns.load(Columns::kNextLevel, y, kMargin - kTileWidth + offset);
  });
  const Half<decltype(d32)> part;
  UNROLL
  for (int pair = 0; pair < kRows / 2; ++pair) {
    const V32 even = BitCast(d32, weave<16>(sums[2 * pair][0], sums[2 * pair + 1][0]));
    const V32 odd = BitCast(d32, weave<16>(sums[2 * pair][1], sums[2 * pair + 1][1]));
    const V32 two_phases[2] = {ConcatEven(d32, odd, even), ConcatOdd(d32, odd, even)};
    UNROLL
    for (int i = 0; i < 2; ++i) {
      Store(LowerHalf(part, two_phases[i]), part, next[pair].phases[2 * i] + half * kLanes / 2);
      Store(UpperHalf(part, two_phases[i]), part, next[pair].phases[2 * i + 1] + half * kLanes / 2);
    }
  }
}

}  // namespace lockstep::vif::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
