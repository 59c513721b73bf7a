// The local moments of two planes, wherever a separable window fits. Rows come one at a time, and are
// filtered in bands: down the columns, then transposed so that the second pass also runs between vectors.
#if defined(LOCKSTEP_SSIM_WINDOW_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LOCKSTEP_SSIM_WINDOW_INL_H
#undef LOCKSTEP_SSIM_WINDOW_INL_H
#else
#define LOCKSTEP_SSIM_WINDOW_INL_H
#endif

#include <algorithm>
#include <array>

#include "simd/padded_row.h"
#include "simd/transpose-inl.h"

#if LOCKSTEP_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace lockstep::ssim::HWY_NAMESPACE {

using namespace lockstep::HWY_NAMESPACE;

// The local moments of the two planes a and b.
enum Moment { kA, kB, kAA, kBB, kAB };

// Applies a symmetric filter, from the edge to the centre. `value_at` takes an offset from the centre.
template <int kRadius, class D, class Tap, class ValueAt>
HWY_INLINE Vec<D> filter_symmetric(D d, Tap tap_at, ValueAt value_at) {
  Vec<D> sum = Mul(Add(value_at(-kRadius), value_at(kRadius)), Set(d, tap_at(kRadius)));
  UNROLL
  for (int k = kRadius - 1; k > 0; --k) sum = MulAdd(Add(value_at(-k), value_at(k)), Set(d, tap_at(k)), sum);
  return MulAdd(value_at(0), Set(d, tap_at(0)), sum);
}

// Computes the first kMoments moments, with the taps kTap(0) to kTap(kRadius).
template <class T, int kMoments, int kRadius, auto kTap>
class Window {
 public:
  static constexpr Repartition<T, decltype(d32)> kTag{};
  static constexpr int kWidth = MaxLanes(kTag);
  // A square of this many positions each way is filtered together.
  static constexpr int kBlock = 16;
  using V = Vec<decltype(kTag)>;

  // The moments of columns `begin` to `end` of a block. Lanes run down from row `top`, and those from `rows`
  // on may hold anything.
  struct Strip {
    V moments[kMoments][kBlock];
    int left;
    int top;
    int begin;
    int end;
    int rows;
  };

  Window(int width, int height) : width_(width), height_(height), ring_(2 * kRing, width) {}

  // The last 32 rows are kept.
  T* row(int plane, int y) const { return ring_.row(2 * (y % kRing) + plane); }

  // Call this once both planes have row y, for each y in order. It visits the strips that are then complete.
  template <class Visit>
  void advance(int y, Visit visit) {
    const int last = y - 2 * kRadius;
    if (last < 0 || (last % kBlock != kBlock - 1 && y != height_ - 1)) return;
    const int top = last - last % kBlock;
    std::array<Rows, 2> rows;
    for (int i = 0; i < 2 * kSpan; ++i) rows[i % 2][i / 2] = row(i % 2, top + i / 2);

    for (int x = 0; x < width_; x += kBlock) {
      for (int column = 0; column < kBlock; column += kWidth) {
        UNROLL
        for (int moment = 0; moment < kMoments; ++moment) {
          const Rows& first = rows[moment == kB || moment == kBB ? 1 : 0];
          if (moment < kAA) {
            filter_down</*kProduct=*/false>(first, first, x, column, moment);
          } else {
            filter_down</*kProduct=*/true>(first, rows[moment == kAA ? 0 : 1], x, column, moment);
          }
        }
      }
      for (int down = 0; down < kBlock && top + down <= last; down += kWidth) {
        Strip strip;
        strip.left = x - 2 * kRadius;
        strip.top = top + down;
        strip.begin = std::max(-strip.left, 0);
        strip.end = std::min(width_ - x, kBlock);
        strip.rows = last + 1 - strip.top;
        for (int moment = 0; moment < kMoments; ++moment)
          filter_across(columns_[down / kWidth][moment], strip.moments[moment]);
        visit(strip);
      }
    }
  }

 private:
  static constexpr int kRing = 32;
  static constexpr int kSpan = kBlock + 2 * kRadius;
  using Rows = std::array<const T*, kSpan>;

  // Each input is loaded just before the first output that needs it, so that few are in registers at once.
  template <class LoadAt>
  static HWY_INLINE void filter_span(LoadAt load_at, V* HWY_RESTRICT to) {
    V values[kSpan];
    UNROLL
    for (int i = 0; i < 2 * kRadius; ++i) values[i] = load_at(i);
    UNROLL
    for (int i = 0; i < kBlock; ++i) {
      values[i + 2 * kRadius] = load_at(i + 2 * kRadius);
      to[i] = filter_symmetric<kRadius>(kTag, kTap, [&](int k) HWY_ATTR { return values[i + kRadius + k]; });
    }
  }

  template <bool kProduct>
  HWY_NOINLINE HWY_FLATTEN void filter_down(const Rows& first, const Rows& second, int left, int column,
                                            int moment) {
    const int x = left + column;
    V filtered[kBlock];
    filter_span(
        [&](int i) HWY_ATTR {
          const V values = Load(kTag, first[i] + x);
          return kProduct ? Mul(values, Load(kTag, second[i] + x)) : values;
        },
        filtered);
    UNROLL
    for (int strip = 0; strip < kBlock / kWidth; ++strip) {
      V square[kWidth];
      UNROLL
      for (int i = 0; i < kWidth; ++i) square[i] = filtered[strip * kWidth + i];
      transpose(square);
      UNROLL
      for (int i = 0; i < kWidth; ++i) columns_[strip][moment][2 * kRadius + column + i] = square[i];
    }
  }

  // The last columns move to the front, for the next block.
  static HWY_NOINLINE HWY_FLATTEN void filter_across(V (&columns)[kSpan], V* HWY_RESTRICT to) {
    filter_span(
        [&](int i) HWY_ATTR {
          if (i >= kBlock) columns[i - kBlock] = columns[i];
          return columns[i];
        },
        to);
  }

  V columns_[kBlock / kWidth][kMoments][kSpan] = {};
  int width_;
  int height_;
  simd::PaddedRows<T> ring_;
};

}  // namespace lockstep::ssim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
