// Making the rows of a picture's pyramid.
#if defined(LOCKSTEP_FLOAT_VIF_LEVELS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LOCKSTEP_FLOAT_VIF_LEVELS_INL_H
#undef LOCKSTEP_FLOAT_VIF_LEVELS_INL_H
#else
#define LOCKSTEP_FLOAT_VIF_LEVELS_INL_H
#endif

#include <hwy/aligned_allocator.h>

#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include "metrics/float_vif/cpu/row_ring.h"
#include "metrics/float_vif/weights.h"
#include "metrics/prescale-inl.h"
#include "simd/padded_row.h"
#include "simd/vectors-inl.h"

#if LOCKSTEP_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace lockstep::float_vif::HWY_NAMESPACE {

using namespace lockstep::HWY_NAMESPACE;

using Ring = RowRing<float>;

// Scales and centres a row. It writes whole vectors.
template <class Sample>
void centre_row(const Sample* from, int width, float unit, float* to) {
  for (int x = 0; x < width; x += kLanes) {
    const VF samples = ConvertTo(df, load_widened(from + x, width - x));
    StoreU(Sub(Mul(samples, Set(df, unit)), Set(df, kMidGrey)), df, to + x);
  }
}

inline void centre_row(const Picture& picture, int y, float* to) {
  const Format& format = picture.format();
  const float unit = sample_unit(format.depth);
  if (format.depth == 8) {
    centre_row(picture.plane(0).row<const uint8_t>(y), format.width, unit, to);
  } else {
    centre_row(picture.plane(0).row<const uint16_t>(y), format.width, unit, to);
  }
}

// Blurs a level, and keeps its even rows and columns.
class Halver {
 public:
  // `width` is that of the widest level.
  explicit Halver(int width) : by_parity_(2, width / 2 + 2 * kMaxRadius) {}

  // Writes row y of the next level, which is `width` wide, in whole vectors.
  void write_row(Ring& level, const Gaussian& gaussian, int y, int width, float* to) {
    const std::span<const float> taps = gaussian.taps;
    std::array<const float*, 2 * kMaxRadius + 1> rows;
    level.find_rows(2 * y - gaussian.radius, std::span(rows).first(taps.size()));
    const std::array columns{by_parity_.row(0), by_parity_.row(1)};
    const int left = level.aligned_left();
    const int right = 2 * width + gaussian.radius;
    for (int x = left; x < right; x += 2 * kLanes) {
      VF first = Zero(df);
      VF second = Zero(df);
      for (size_t k = 0; k < taps.size(); ++k) {
        first = Add(first, Mul(Set(df, taps[k]), Load(df, rows[k] + x)));
        second = Add(second, Mul(Set(df, taps[k]), Load(df, rows[k] + x + kLanes)));
      }
      Store(ConcatEven(df, second, first), df, columns[0] + (x - left) / 2);
      Store(ConcatOdd(df, second, first), df, columns[1] + (x - left) / 2);
    }

    for (size_t k = 0; k < taps.size(); ++k) {
      const size_t column = k - gaussian.radius - left;
      rows[k] = columns[column % 2] + column / 2;
    }
    for (int x = 0; x < width; x += kLanes) {
      VF sum = Zero(df);
      for (size_t k = 0; k < taps.size(); ++k) sum = Add(sum, Mul(Set(df, taps[k]), LoadU(df, rows[k] + x)));
      StoreU(sum, df, to + x);
    }
  }

 private:
  // Holds the even and the odd columns after the vertical pass.
  simd::PaddedRows<float> by_parity_;
};

}  // namespace lockstep::float_vif::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
