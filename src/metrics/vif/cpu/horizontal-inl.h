// The horizontal pass over one tile. It works on runs: kRunWidth pixels of a row, as a vector of the even and
// one of the odd columns. The sums do not care about that order.
#if defined(LOCKSTEP_VIF_HORIZONTAL_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LOCKSTEP_VIF_HORIZONTAL_INL_H
#undef LOCKSTEP_VIF_HORIZONTAL_INL_H
#else
#define LOCKSTEP_VIF_HORIZONTAL_INL_H
#endif

#include <cstdint>

#include "metrics/vif/cpu/information-inl.h"
#include "metrics/vif/cpu/row_ring.h"
#include "metrics/vif/cpu/vertical-inl.h"

#if LOCKSTEP_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace lockstep::vif::HWY_NAMESPACE {

using namespace lockstep::HWY_NAMESPACE;

// What every distorted picture needs of the reference's tile. A run is named by its offset in
// Columns::moments.
struct ReferenceRuns {
  static constexpr int kCapacity = kBandHeight * kTileWidth / kRunWidth;

  int flat_count;
  int listed_count;
  int flat[kCapacity];    // all of their pixels are flat, and so need neither covariance nor logarithms
  int listed[kCapacity];  // the others, in the order of the PixelList
  alignas(64) int32_t means[kCapacity * kRunWidth];  // in that order too
};

// The high half of an unsigned product, rounded.
HWY_INLINE V32 rounded_product(V32 left, V32 right) {
  const auto odd_lanes = [](V32 lanes)
                             HWY_ATTR { return BitCast(du32, ShiftRight<32>(BitCast(du64, lanes))); };
  const V64 rounding = Set(du64, 1U << 31);
  const V64 even = Add(MulEven(BitCast(du32, left), BitCast(du32, right)), rounding);
  const V64 odd = Add(MulEven(odd_lanes(left), odd_lanes(right)), rounding);
  return InterleaveOdd(d32, BitCast(d32, even), BitCast(d32, odd));
}

// The first kPlanes planes of Columns, filtered along one run.
template <int kPlanes>
class RunSums {
 public:
  template <int kScale>
  HWY_INLINE RunSums(const Taps<kScale>& taps, const Columns& columns, int run) {
    UNROLL
    for (int plane = 0; plane < kPlanes; ++plane) {
      const bool low_words = plane == Columns::kSquaresLow || plane == Columns::kCrossLow;
      start(sums_[plane], low_words ? kUnflip + kRounding : kUnflip);
    }
    const auto* words = reinterpret_cast<const int16_t*>(columns.moments);
    filter<1>(taps, words + run + Columns::kOrigin - kReach<kScale>, Columns::kPitch, 2, sums_);
  }

  HWY_INLINE V32 means(int parity) const { return sums_[Columns::kMeans][parity]; }
  HWY_INLINE V32 variances(int parity) const { return central(Columns::kSquaresLow, parity, means(parity)); }
  HWY_INLINE V32 covariances(int parity, V32 reference_means) const {
    return central(Columns::kCrossLow, parity, reference_means);
  }

 private:
  HWY_INLINE V32 central(int low_plane, int parity, V32 other_means) const {
    const V32 raw = Add(sums_[low_plane + 1][parity], shift_right_unsigned<16>(sums_[low_plane][parity]));
    return Sub(raw, rounded_product(means(parity), other_means));
  }

  V32 sums_[kPlanes][2];
};

// Lists the reference's runs and variances, and returns the number of flat pixels.
template <int kScale>
HWY_NOINLINE int list_reference(const TapTable& table, const Columns& columns, TileArea tile,
                                ReferenceRuns& runs, PixelList& pixels) {
  const Taps<kScale> taps(table);
  V32 flat_pixels = Zero(d32);
  int flat_count = 0;
  int listed_count = 0;
  for (int x = 0; x < tile.width; x += kRunWidth) {
    const V32 even_columns = ShiftLeft<1>(Iota(d32, x / 2));
    const Mask<decltype(d32)> inside[2] = {Lt(even_columns, Set(d32, tile.width)),
                                           Lt(even_columns, Set(d32, tile.width - 1))};
    for (int y = 0; y < tile.height; ++y) {
      const int run = y * Columns::kPlanes * Columns::kPitch + x;
      const RunSums<Columns::kCrossLow> sums(taps, columns, run);
      V32 any = Zero(d32);
      UNROLL
      for (int parity = 0; parity < 2; ++parity) {
        const V32 variances = sums.variances(parity);
        const V32 marked =
            IfThenElse(inside[parity], IfThenElseZero(Gt(variances, Set(d32, kNoise - 1)), variances),
                       Set(d32, PixelList::kOutside));
        const int at = listed_count * kRunWidth + parity * kLanes;
        Store(marked, d32, pixels.reference + at);
        Store(sums.means(parity), d32, runs.means + at);
        flat_pixels = MaskedAddOr(flat_pixels, Eq(marked, Zero(d32)), flat_pixels, Set(d32, 1));
        any = Or(any, marked);
      }
      // Both lists take the run and one keeps it, since a branch here would be hard to predict.
      const int flat = AllTrue(d32, Eq(any, Zero(d32))) ? 1 : 0;
      runs.flat[flat_count] = run;
      runs.listed[listed_count] = run;
      flat_count += flat;
      listed_count += 1 - flat;
    }
  }
  runs.flat_count = flat_count;
  runs.listed_count = listed_count;
  pixels.resize(listed_count * kRunWidth);
  return ReduceSum(d32, flat_pixels);
}

// Adds up a tile's non-negative 31-bit values.
class WideSum {
 public:
  HWY_INLINE WideSum() : wrapped_(Zero(d32)), high_words_(Zero(d32)) {}

  HWY_INLINE void add(V32 values) {
    wrapped_ = Add(wrapped_, values);
    high_words_ = Add(high_words_, ShiftRight<16>(values));
  }

  HWY_INLINE int64_t total() const {
    const V32 low_words = Sub(wrapped_, ShiftLeft<16>(high_words_));
    return (int64_t{ReduceSum(d32, high_words_)} << 16) + ReduceSum(d32, low_words);
  }

 private:
  V32 wrapped_;
  V32 high_words_;
};

// Completes the listed pixels with one distorted picture, and returns its variance over the flat pixels.
template <int kScale>
HWY_NOINLINE int64_t list_distorted(const TapTable& table, const Columns& columns, const ReferenceRuns& runs,
                                    PixelList& pixels) {
  const Taps<kScale> taps(table);
  const V32 zero = Zero(d32);
  WideSum flat_variance;
  for (int i = 0; i < runs.flat_count; ++i) {
    const RunSums<Columns::kCrossLow> sums(taps, columns, runs.flat[i]);
    flat_variance.add(Max(sums.variances(0), zero));
    flat_variance.add(Max(sums.variances(1), zero));
  }
  const int listed_count = runs.listed_count;
  for (int i = 0; i < listed_count; ++i) {
    const RunSums<Columns::kPlanes> sums(taps, columns, runs.listed[i]);
    UNROLL
    for (int parity = 0; parity < 2; ++parity) {
      const int at = i * kRunWidth + parity * kLanes;
      const V32 reference = Load(d32, pixels.reference + at);
      const V32 variances = Max(sums.variances(parity), zero);
      const V32 covariances = Max(sums.covariances(parity, Load(d32, runs.means + at)), zero);
      flat_variance.add(IfThenElseZero(Eq(reference, zero), variances));
      const auto live = And(Gt(reference, Set(d32, PixelList::kOutside)), Gt(variances, zero));
      Store(variances, d32, pixels.variance_then_noise + at);
      Store(IfThenElseZero(live, covariances), d32, pixels.covariance_then_signal + at);
    }
  }
  return flat_variance.total();
}

// Writes the tile's part of the level that kNextScale measures. `top` is the tile's first row.
template <int kNextScale>
HWY_NOINLINE void write_next_level(const TapTable& table, const Columns& columns, TileArea tile, int top,
                                   RowRing<int16_t>& next) {
  const Taps<kNextScale> taps(table);
  const Rebind<int16_t, decltype(d32)> narrow;
  for (int y = 0; y < tile.height / 2; ++y) {
    int16_t* row = next.row(top / 2 + y) + tile.left / 2;
    constexpr int kRuns = kTileWidth / kRunWidth;
    V32 sums[kRuns][1];
    UNROLL
    for (auto& run : sums) start(run, kRounding);
    filter<2>(taps, columns.next_level[y] + Columns::kOrigin - kReach<kNextScale>, kRunWidth, 2, sums);
    UNROLL
    for (int run = 0; run < kRuns; ++run) {
      const auto flipped = DemoteTo(narrow, ShiftRight<16>(sums[run][0]));
      StoreU(Xor(flipped, Set(narrow, INT16_MIN)), narrow, row + run * kLanes);
    }
  }
}

}  // namespace lockstep::vif::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
