// The passes of metrics/blur/taps.h on rows of floats, and rings of such rows.
#if defined(LOCKSTEP_BLUR_ROWS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LOCKSTEP_BLUR_ROWS_INL_H
#undef LOCKSTEP_BLUR_ROWS_INL_H
#else
#define LOCKSTEP_BLUR_ROWS_INL_H
#endif

#include "metrics/blur/taps.h"
#include "simd/padded_row.h"
#include "simd/real-inl.h"

#if LOCKSTEP_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace lockstep::blur::HWY_NAMESPACE {

using namespace lockstep::HWY_NAMESPACE;
using namespace lockstep::HWY_NAMESPACE::vector;

// The latest rows of a plane. Rows outside the plane read as zeros, and must not be written.
class RowRing {
 public:
  RowRing(int rows, int width, int height) : count_(rows), height_(height), rows_(rows + 1, width) {}
  float* row(int y) const { return rows_.row(y >= 0 && y < height_ ? y % count_ : count_); }

 private:
  int count_;
  int height_;
  simd::PaddedRows<float> rows_;
};

// Applies the filter at one place, where `at(i)` is the vector that lies i samples on.
template <size_t kTaps, class At>
HWY_INLINE Real weigh(const std::array<float, kTaps>& taps, At at) {
  Real sum = taps[0] * at(0);
  UNROLL
  for (int i = 1; i < static_cast<int>(kTaps); ++i) sum = sum + taps[i] * (at(-i) + at(i));
  return sum;
}

// The row's padding must hold what lies beyond its ends.
template <size_t kTaps>
HWY_INLINE Real weigh_across(const std::array<float, kTaps>& taps, const float* centre) {
  return weigh(taps, [centre](int i) HWY_ATTR { return load_unaligned(centre + i); });
}

// The rows that the filter reads around row `y`, or around kRows rows from there on.
template <size_t kTaps, int kRows = 1>
struct RowWindow {
  static constexpr int kRadius = kTaps - 1;

  template <class RowAt>
  RowWindow(int y, RowAt row_at) {
    for (int i = 0; i < 2 * kRadius + kRows; ++i) rows[i] = row_at(y - kRadius + i);
  }

  HWY_INLINE Real at(int x, int offset) const { return load(rows[kRadius + offset] + x); }
  HWY_INLINE Real weigh_down(const std::array<float, kTaps>& taps, int x) const {
    return weigh(taps, [&](int i) HWY_ATTR { return at(x, i); });
  }

  std::array<const float*, 2 * kRadius + kRows> rows;
};

// Rows that are filtered together share their loads. More than these would not fit the registers.
constexpr int kRowsTogether = kLanes == 16 ? 8 : 4;

// Fills kRowsTogether rows of `out` from row `first` on.
template <size_t kTaps>
HWY_NOINLINE void blur_down(const std::array<float, kTaps>& taps,
                            const RowWindow<kTaps, kRowsTogether>& window, int width,
                            const simd::PaddedRows<float>& out, int first) {
  for (int x = 0; x < width; x += kLanes) {
    Real sums[kRowsTogether];
    UNROLL
    for (int y = 0; y < kRowsTogether; ++y) sums[y] = taps[0] * window.at(x, y);
    UNROLL
    for (int i = 1; i < static_cast<int>(kTaps); ++i) {
      UNROLL
      for (int y = 0; y < kRowsTogether; ++y)
        sums[y] = sums[y] + taps[i] * (window.at(x, y - i) + window.at(x, y + i));
    }
    UNROLL
    for (int y = 0; y < kRowsTogether; ++y) store(sums[y], out.row(first + y) + x);
  }
}

}  // namespace lockstep::blur::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
