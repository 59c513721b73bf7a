// The integer wavelet, a row at a time.
//
// Every pass is a sum of 16-bit products. A 32-bit value is kept as two planes, high * 2^16 + low with both
// signed, which are filtered apart: the high sum needs no rounding, so the two combine exactly.
#if defined(LOCKSTEP_ADM_WAVELET_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LOCKSTEP_ADM_WAVELET_INL_H
#undef LOCKSTEP_ADM_WAVELET_INL_H
#else
#define LOCKSTEP_ADM_WAVELET_INL_H
#endif

#include <type_traits>

#include "metrics/adm/adm.h"
#include "metrics/adm/lanes-inl.h"

#if LOCKSTEP_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace lockstep::adm::HWY_NAMESPACE {

using namespace lockstep::HWY_NAMESPACE;

template <int kScale>
using Coefficient = std::conditional_t<kScale == 0, int16_t, int32_t>;

// Filters the lower or the upper half of each block of four rows. ReorderDemote2To undoes that order.
HWY_INLINE V32 filter_down(bool high, const V16 (&rows)[4], int upper, V32 start) {
  const V32 sum = mul_add_rows(rows[0], rows[1], upper != 0, tap(high, 0), tap(high, 1), start);
  return mul_add_rows(rows[2], rows[3], upper != 0, tap(high, 2), tap(high, 3), sum);
}

HWY_INLINE V32 filter_along(bool high, const WordPairs (&inputs)[2], V32 start) {
  return inputs[1].mul_add(tap(high, 2), tap(high, 3), inputs[0].mul_add(tap(high, 0), tap(high, 1), start));
}

// Leaves the high plane's part of a value in the upper half of its lane.
HWY_INLINE V32 carry_to_high(V32 value) { return Add(value, Set(d32, 1 << 15)); }

// One picture's rows at one scale. They start at the first needed column.
template <int kScale>
class Wavelet {
 public:
  explicit Wavelet(const Scale& geometry)
      : geometry_(geometry),
        details_(3, geometry.x.needed.size()),
        approximation_(kScale == kScales - 1 ? 0 : 4 * kPlanes, geometry.x.needed.size()) {}

  // Makes room for what the first pass leaves for the second, at any scale.
  static Rows<int16_t> make_scratch(const Geometry& geometry) { return {4, tapped(geometry[0].x).size()}; }

  // Makes row y from a picture or from the previous scale.
  template <class Source>
  void transform(const Source& source, int y, const Rows<int16_t>& scratch) {
    const bool details = geometry_.y.details.contains(y);
    // The scratch rows start one column early where the taps leave the image.
    const int skip = geometry_.x.inputs().begin - tapped(geometry_.x).begin;
    const Columns columns{{scratch[0] + skip, scratch[1] + skip}, {scratch[2] + skip, scratch[3] + skip}};
    if constexpr (kScale > 0) {
      filter_columns(source, y, details, columns);
    } else if (source.format().depth > 8) {
      filter_picture<uint16_t>(source, y, details, columns);
    } else {
      filter_picture<uint8_t>(source, y, details, columns);
    }
    for (int row = 0; row < 2 * kPlanes; ++row)
      fold_row(scratch[row], tapped(geometry_.x), geometry_.x.input);
    if (details) {
      filter_row</*kHighDown=*/false, /*kDetails=*/true>(scratch, y);
      filter_row</*kHighDown=*/true, /*kDetails=*/true>(scratch, y);
    } else if (kScale < kScales - 1) {
      filter_row</*kHighDown=*/false, /*kDetails=*/false>(scratch, y);
    }
  }

  // Returns the details of the last row made, from the column left of the core.
  std::array<Coefficient<kScale>*, 3> details() const {
    return details_.bands(ringed_core(geometry_.x).begin - geometry_.x.needed.begin);
  }

  // Returns one of the last four rows of the approximation. `y` is reflected at the edges.
  const int16_t* approximation(int plane, int x, int y) const {
    return approximation_[4 * plane + ring_row(y, geometry_.y.size)] + (x - geometry_.x.needed.begin);
  }

 private:
  static constexpr int kPlanes = kScale == 0 ? 1 : 2;

  // The arrays are indexed by whether the filter is the high-pass one.
  struct Columns {
    int16_t* low_plane[2];
    int16_t* high_plane[2];
  };

  template <class Sample>
  HWY_NOINLINE void filter_picture(const Picture& picture, int y, bool details, Columns out) const {
    // 8-bit samples are centred after filtering, which costs nothing. Deeper ones are centred before, so that
    // they fit signed lanes.
    constexpr bool kBytes = sizeof(Sample) == 1;
    const int depth = kBytes ? 8 : picture.format().depth;
    const int half = 1 << (depth - 1);
    const V16 middle = set_pair(half, half);
    const V32 start[2] = {Set(d32, kBytes ? half - half * kLowTapSum : half), Set(d32, half)};
    const auto filter = [&](int x, V16(&rows)[4]) HWY_ATTR {
      if constexpr (!kBytes) {
        UNROLL
        for (V16& row : rows) row = Sub(row, middle);
      }
      UNROLL
      for (int high = 0; high < 2; ++high) {
        if (high != 0 && !details) break;
        const V32 lower = filter_down(high, rows, 0, start[high]);
        const V32 upper = filter_down(high, rows, 1, start[high]);
        StoreU(narrow_shifted<Sample>(lower, upper, depth), d16, out.low_plane[high] + x);
      }
    };
    for_picture_columns<Sample>(picture.plane(0), geometry_.x.inputs(), y, geometry_.y.input, filter);
  }

  template <class Previous>
  HWY_NOINLINE void filter_columns(const Previous& previous, int y, bool details, Columns out) const {
    constexpr int kInputPlanes = kScale == 1 ? 1 : 2;
    static_assert(column_shift(kScale, 0) == 16 * (kInputPlanes - 1));
    const Range inputs = geometry_.x.inputs();
    const int16_t* from[kInputPlanes][4];
    UNROLL
    for (int i = 0; i < 4 * kInputPlanes; ++i) {
      from[i / 4][i % 4] = previous.approximation(i / 4, inputs.begin, 2 * y - 1 + i % 4);
    }
    for (int x = 0; x < inputs.size(); x += 2 * kLanes) {
      V16 rows[kInputPlanes][4];
      UNROLL
      for (int i = 0; i < 4 * kInputPlanes; ++i) rows[i / 4][i % 4] = LoadU(d16, from[i / 4][i % 4] + x);
      UNROLL
      for (int high = 0; high < 2; ++high) {
        if (high != 0 && !details) break;
        V32 low_part[2];
        V32 high_part[2];
        UNROLL
        for (int upper = 0; upper < 2; ++upper) {
          V32 value = filter_down(high, rows[0], upper, Set(d32, kScale == 1 ? 0 : 1 << 15));
          if constexpr (kScale > 1) value = filter_down(high, rows[1], upper, ShiftRight<16>(value));
          low_part[upper] = ShiftRight<16>(ShiftLeft<16>(value));
          high_part[upper] = ShiftRight<16>(carry_to_high(value));
        }
        StoreU(ReorderDemote2To(d16, low_part[0], low_part[1]), d16, out.low_plane[high] + x);
        StoreU(ReorderDemote2To(d16, high_part[0], high_part[1]), d16, out.high_plane[high] + x);
      }
    }
  }

  // At scale 0 the result is in the upper half of each lane.
  static HWY_INLINE V32 filter_planes(bool high, const WordPairs (&planes)[kPlanes][2]) {
    constexpr int kShift = row_shift(kScale);
    const V32 low_sum = filter_along(high, planes[0], Set(d32, 1 << (kShift - 1)));
    if constexpr (kScale == 0) {
      return low_sum;
    } else if constexpr (kShift == 16) {
      return filter_along(high, planes[1], ShiftRight<16>(low_sum));
    } else {
      const V32 high_sum = filter_along(high, planes[1], Zero(d32));
      return Add(Add(high_sum, high_sum), ShiftRight<15>(low_sum));
    }
  }

  // Makes the band that is low along the rows and, with kDetails, the one that is high from the same loads.
  template <bool kHighDown, bool kDetails>
  HWY_INLINE void filter_row(const Rows<int16_t>& scratch, int y) {
    constexpr bool kApproximation = !kHighDown && kScale < kScales - 1;
    const int16_t* from[2] = {scratch[kHighDown], scratch[2 + kHighDown]};
    const auto bands = details_.bands();
    int16_t* next_low = kApproximation ? approximation_[y & 3] : nullptr;
    int16_t* next_high = kApproximation ? approximation_[4 * (kPlanes - 1) + (y & 3)] : nullptr;
    const int count = geometry_.x.needed.size();
    for (int x = 0; x < count; x += 2 * kLanes) {
      V32 low[2];
      V32 high[2];
      UNROLL
      for (int right = 0; right < 2; ++right) {
        WordPairs planes[kPlanes][2];
        UNROLL
        for (int i = 0; i < 2 * kPlanes; ++i) {
          planes[i / 2][i % 2] =
              WordPairs::adjacent(held(LoadU(d16, from[i / 2] + 2 * (x + right * kLanes + i % 2))));
        }
        low[right] = filter_planes(/*high=*/false, planes);
        high[right] = filter_planes(/*high=*/true, planes);
      }
      if constexpr (kDetails) store_band(high, bands[kHighDown ? 2 : 1] + x);
      if constexpr (kHighDown) {
        store_band(low, bands[0] + x);
      } else if constexpr (kScale == 0) {
        store_band(low, next_low + x);
      } else if constexpr (kApproximation) {
        Store(ConcatEven(d16, BitCast(d16, low[1]), BitCast(d16, low[0])), d16, next_low + x);
        Store(ConcatOdd(d16, BitCast(d16, carry_to_high(low[1])), BitCast(d16, carry_to_high(low[0]))), d16,
              next_high + x);
      }
    }
  }

  static HWY_INLINE void store_band(const V32 (&values)[2], Coefficient<kScale>* to) {
    if constexpr (kScale == 0) {
      Store(ConcatOdd(d16, BitCast(d16, values[1]), BitCast(d16, values[0])), d16, to);
    } else {
      Store(values[0], d32, to);
      Store(values[1], d32, to + kLanes);
    }
  }

  Scale geometry_;
  Rows<Coefficient<kScale>> details_;
  // Each plane has a ring of four rows.
  Rows<int16_t> approximation_;
};

}  // namespace lockstep::adm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
