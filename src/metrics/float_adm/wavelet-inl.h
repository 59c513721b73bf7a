// The float wavelet, a row at a time.
#if defined(LOCKSTEP_FLOAT_ADM_WAVELET_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LOCKSTEP_FLOAT_ADM_WAVELET_INL_H
#undef LOCKSTEP_FLOAT_ADM_WAVELET_INL_H
#else
#define LOCKSTEP_FLOAT_ADM_WAVELET_INL_H
#endif

#include "metrics/adm/lanes-inl.h"
#include "metrics/float_adm/float_adm.h"

#if LOCKSTEP_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace lockstep::float_adm::HWY_NAMESPACE {

using namespace lockstep::adm::HWY_NAMESPACE;

HWY_INLINE VF filter(bool high, const VF (&inputs)[4]) {
  VF sum = Mul(inputs[0], Set(df, tap(high, 0)));
  UNROLL
  for (int k = 1; k < 4; ++k) sum = Add(sum, Mul(inputs[k], Set(df, tap(high, k))));
  return sum;
}

// One picture's rows at one scale. They start at the first needed column.
class Wavelet {
 public:
  explicit Wavelet(const Scale& geometry)
      : geometry_(geometry),
        columns_{geometry.x.inputs().begin & ~1, geometry.x.inputs().end},
        details_(3, geometry.x.needed.size()),
        approximation_(4, geometry.x.needed.size()) {}

  // Makes room for what the first pass leaves for the second, at any scale. Row 2 * high + odd has the
  // results of one filter for the even or the odd columns, so that the second pass needs no shuffles.
  static adm::Rows<float> make_scratch(const Geometry& geometry) {
    return {4, geometry[0].x.needed.size() + 2};
  }

  // Makes row y from a picture or from the previous scale.
  template <class Source>
  void transform(const Source& source, int y, const adm::Rows<float>& scratch) {
    const bool details = geometry_.y.details.contains(y);
    filter_columns(source, y, details, {scratch[0], scratch[1], scratch[2], scratch[3]});
    for (int high = 0; high < 2; ++high) {
      adm::fold_ends(adm::tapped(geometry_.x), geometry_.x.input,
                     [&](int x) -> float& { return scratch[2 * high + (x & 1)][(x - columns_.begin) >> 1]; });
    }
    filter_row(scratch[0], scratch[1], approximation_[y & 3], details ? details_[1] : nullptr);
    if (details) filter_row(scratch[2], scratch[3], details_[0], details_[2]);
  }

  // Returns the details of the last row made, from the column left of the core.
  std::array<float*, 3> details() const {
    return details_.bands(adm::ringed_core(geometry_.x).begin - geometry_.x.needed.begin);
  }

 private:
  using Columns = std::array<float*, 4>;

  void filter_columns(const Picture& picture, int y, bool details, const Columns& out) const {
    if (picture.format().depth > 8) {
      filter_picture<uint16_t>(picture, y, details, out);
    } else {
      filter_picture<uint8_t>(picture, y, details, out);
    }
  }

  template <class Sample>
  HWY_NOINLINE void filter_picture(const Picture& picture, int y, bool details, Columns out) const {
    const V32 middle = Set(d32, 1 << (picture.format().depth - 1));
    const auto use = [&](int x, const V16(&samples)[4]) HWY_ATTR {
      UNROLL
      for (int odd = 0; odd < 2; ++odd) {
        VF rows[4];
        UNROLL
        for (int k = 0; k < 4; ++k) rows[k] = ConvertTo(df, Sub(unsigned_half(samples[k], odd), middle));
        Store(filter(/*high=*/false, rows), df, out[odd] + x / 2);
        if (details) Store(filter(/*high=*/true, rows), df, out[2 + odd] + x / 2);
      }
    };
    for_picture_columns<Sample>(picture.plane(0), columns_, y, geometry_.y.input, use);
  }

  HWY_NOINLINE void filter_columns(const Wavelet& previous, int y, bool details, Columns out) const {
    const float* from[4];
    UNROLL
    for (int k = 0; k < 4; ++k) {
      from[k] = previous.approximation_[adm::ring_row(2 * y - 1 + k, geometry_.y.input)] +
                (columns_.begin - previous.geometry_.x.needed.begin);
    }
    const int count = columns_.size();
    for (int x = 0; 2 * x < count; x += kLanes) {
      VF rows[2][4];
      UNROLL
      for (int i = 0; i < 8; ++i) rows[i / 4][i % 4] = LoadU(df, from[i % 4] + 2 * x + i / 4 * kLanes);
      UNROLL
      for (int high = 0; high < 2; ++high) {
        if (high != 0 && !details) break;
        const VF left = filter(high, rows[0]);
        const VF right = filter(high, rows[1]);
        Store(ConcatEven(df, right, left), df, out[2 * high] + x);
        Store(ConcatOdd(df, right, left), df, out[2 * high + 1] + x);
      }
    }
  }

  // `high` may be null.
  HWY_NOINLINE void filter_row(const float* even, const float* odd, float* low, float* high) const {
    const int first = geometry_.x.needed.begin - columns_.begin / 2;
    const int count = geometry_.x.needed.size();
    for (int x = 0; x < count; x += kLanes) {
      const int at = first + x;
      const VF inputs[4] = {LoadU(df, odd + at - 1), LoadU(df, even + at), LoadU(df, odd + at),
                            LoadU(df, even + at + 1)};
      Store(filter(/*high=*/false, inputs), df, low + x);
      if (high != nullptr) Store(filter(/*high=*/true, inputs), df, high + x);
    }
  }

  Scale geometry_;
  // These input columns are filtered, starting at an even one.
  adm::Range columns_;
  adm::Rows<float> details_;
  // Holds a ring of four rows.
  adm::Rows<float> approximation_;
};

}  // namespace lockstep::float_adm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
