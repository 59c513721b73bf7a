// The horizontal pass over one tile. It lists the moments of the rows that have textured pixels.
#if defined(LOCKSTEP_VIF_HORIZONTAL_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LOCKSTEP_VIF_HORIZONTAL_INL_H
#undef LOCKSTEP_VIF_HORIZONTAL_INL_H
#else
#define LOCKSTEP_VIF_HORIZONTAL_INL_H
#endif

#include <cstdint>

#include "metrics/vif/cpu/filter-inl.h"
#include "metrics/vif/cpu/information-inl.h"
#include "simd/wide-inl.h"

#if LOCKSTEP_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace lockstep::vif::HWY_NAMESPACE {

using namespace lockstep::HWY_NAMESPACE;

// The part of a tile that is inside the level.
struct TileArea {
  int width;
  int height;
};

// What every distorted picture needs of the reference's tile.
struct ReferenceRows {
  int flat_count;
  int listed_count;
  // Lists the rows whose pixels are all flat, and so need neither covariance nor logarithms.
  int flat[kBandHeight];
  // Lists the rows with textured pixels, in the order of the PixelList.
  int listed[kBandHeight];
  // The means of the listed rows are in the order of the PixelList.
  alignas(64) int32_t means[PixelList::kCapacity];
};

using Phases = V32[kPhases];

template <int kScale, int kPlanes>
HWY_INLINE void filter_along(const Taps<kScale>& taps, Columns row, int first_plane,
                             Phases (&sums)[kPlanes]) {
  filter<1>(taps, sums, [&](int plane, int offset) HWY_ATTR {
    return row.load(first_plane + plane, 0, offset - kMargin);
  });
}

// A sum of low words starts at this value. Arm needs no offset, since it rounds as it shifts.
constexpr int32_t kLowStart = HWY_ARCH_ARM ? 0 : kRounding;

// Returns the mean of a product less the rounded product of the unsigned means. The mean of the product comes
// as the sums of its flipped low and high words.
HWY_INLINE V32 central(V32 low_words, V32 high_words, V32 left_means, V32 right_means) {
#if HWY_ARCH_ARM
  const V32 mean(
      vreinterpretq_s32_u32(vrsraq_n_u32(BitCast(du32, high_words).raw, BitCast(du32, low_words).raw, 16)));
#else
  const V32 mean = Add(high_words, ShiftRight<16>(low_words));
#endif
  constexpr uint64_t kLostByFlipping = (kFlippedBit << 16) + kFlippedBit;
  return Sub(mean, mul_shifted<32>(left_means, right_means, (1U << 31) - (kLostByFlipping << 32)));
}

// Counting a mask's lanes takes Arm three steps, so it adds the masks up first.
HWY_INLINE int count_true(const Mask<decltype(d32)> (&masks)[kPhases]) {
  V32 lanes = Zero(d32);
  size_t count = 0;
  UNROLL
  for (const auto& mask : masks) {
    lanes = Sub(lanes, VecFromMask(d32, mask));
    count += CountTrue(d32, mask);
  }
  return HWY_ARCH_ARM ? ReduceSum(d32, lanes) : static_cast<int>(count);
}

// The means and variances of one row of one picture. Variances beyond `width` are 0.
struct RowMoments {
  template <int kScale>
  HWY_INLINE RowMoments(const Taps<kScale>& taps, Columns row, int width) {
    Phases sums[3];
    start(sums[0], kUnflip);
    start(sums[1], kLowStart);
    start(sums[2], 0);
    filter_along(taps, row, Columns::kMeans, sums);
    UNROLL
    for (int phase = 0; phase < kPhases; ++phase) {
      means[phase] = sums[0][phase];
      variances[phase] = central(sums[1][phase], sums[2][phase], means[phase], means[phase]);
    }
    if (HWY_LIKELY(width == kTileWidth)) return;
    UNROLL
    for (int phase = 0; phase < kPhases; ++phase) {
      variances[phase] = IfThenElseZero(FirstN(d32, divide_up(width - phase, kPhases)), variances[phase]);
    }
  }

  Phases means;
  Phases variances;
};

// Lists the reference's rows and variances, and returns the number of flat pixels.
template <int kScale>
HWY_NOINLINE int list_reference(const TapTable& table, Columns columns, TileArea tile, ReferenceRows& rows,
                                PixelList& pixels) {
  const Taps<kScale> taps(table);
  int flat_pixels = tile.width * tile.height;
  int listed_count = 0;
  for (int y = 0; y < tile.height; ++y) {
    const RowMoments moments(taps, columns.from_row(y), tile.width);
    Mask<decltype(d32)> textured[kPhases];
    const ptrdiff_t at = ptrdiff_t{listed_count} * kTileWidth;
    UNROLL
    for (ptrdiff_t phase = 0; phase < kPhases; ++phase) {
      textured[phase] = Gt(moments.variances[phase], Set(d32, kNoise - 1));
      Store(IfThenElseZero(textured[phase], moments.variances[phase]), d32,
            pixels.reference + at + phase * kLanes);
      Store(moments.means[phase], d32, rows.means + at + phase * kLanes);
    }
    const int textured_pixels = count_true(textured);
    // Both lists take the row and one keeps it, since a branch here would be hard to predict.
    rows.flat[y - listed_count] = y;
    rows.listed[listed_count] = y;
    listed_count += textured_pixels > 0 ? 1 : 0;
    flat_pixels -= textured_pixels;
  }
  rows.flat_count = tile.height - listed_count;
  rows.listed_count = listed_count;
  pixels.size = listed_count * kTileWidth;
  return flat_pixels;
}

// Adds up a tile's variances, which are not negative.
class VarianceSum {
 public:
  HWY_INLINE VarianceSum() : wrapped_(Zero(d32)), high_words_(Zero(d32)) {}

  HWY_INLINE void add(const Phases& variances) {
    const V32 first = Add(variances[0], variances[1]);
    const V32 second = Add(variances[2], variances[3]);
    wrapped_ = Add(wrapped_, Add(first, second));
    high_words_ = Add(high_words_, Add(shift_right_unsigned<16>(first), shift_right_unsigned<16>(second)));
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
HWY_NOINLINE int64_t list_distorted(const TapTable& table, Columns columns, TileArea tile,
                                    const ReferenceRows& rows, PixelList& pixels) {
  const Taps<kScale> taps(table);
  const V32 zero = Zero(d32);
  VarianceSum flat_variance;
  for (int i = 0; i < rows.flat_count; ++i) {
    RowMoments moments(taps, columns.from_row(rows.flat[i]), tile.width);
    UNROLL
    for (V32& variances : moments.variances) variances = Max(variances, zero);
    flat_variance.add(moments.variances);
  }
  const int listed_count = rows.listed_count;
  for (int i = 0; i < listed_count; ++i) {
    const Columns row = columns.from_row(rows.listed[i]);
    RowMoments moments(taps, row, tile.width);
    UNROLL
    for (int phase = 0; phase < kPhases; ++phase) {
      const int at = i * kTileWidth + phase * kLanes;
      V32& variances = moments.variances[phase];
      Store(variances, d32, pixels.variance_then_noise + at);
      variances = IfThenElseZero(Eq(Load(d32, pixels.reference + at), zero), Max(variances, zero));
    }
    flat_variance.add(moments.variances);

    Phases cross[2];
    start(cross[0], kLowStart);
    start(cross[1], 0);
    filter_along(taps, row, Columns::kCrossLow, cross);
    UNROLL
    for (int phase = 0; phase < kPhases; ++phase) {
      const int at = i * kTileWidth + phase * kLanes;
      const V32 covariances =
          central(cross[0][phase], cross[1][phase], moments.means[phase], Load(d32, rows.means + at));
      const auto varies = Gt(Load(d32, pixels.variance_then_noise + at), zero);
      Store(IfThenElseZero(varies, Max(covariances, zero)), d32, pixels.covariance_then_signal + at);
    }
  }
  return flat_variance.total();
}

}  // namespace lockstep::vif::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
