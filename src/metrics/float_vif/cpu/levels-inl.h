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

#include "metrics/float_vif/weights.h"
#include "metrics/vif/cpu/row_ring.h"
#include "simd/padded_row.h"
#include "simd/vectors-inl.h"

#if LOCKSTEP_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace lockstep::float_vif::HWY_NAMESPACE {

using namespace lockstep::HWY_NAMESPACE;

using Ring = vif::RowRing<float>;

// It writes whole vectors.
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

// Resizes one picture at a time. The sum is not separable in float, but the samples that it picks from a
// source row are the same for every output row, so they are picked once.
class Prescaler {
 public:
  Prescaler(const Format& format, const Measure::Shared& shared)
      : across_(shared.resampler, format.width, shared.width),
        down_(shared.resampler, format.height, shared.height),
        normalised_(is_normalised(shared.resampler)),
        source_(1, format.width),
        picked_(down_.taps * across_.taps, shared.width),
        held_rows_(down_.taps) {
    across_.weights.resize(across_.weights.size() + kLanes);
  }

  // Rows must be asked for in order, from 0. It writes whole vectors.
  void write_row(const Picture& picture, int y, float* to) {
    if (y == 0) std::ranges::fill(held_rows_, -1);
    for (int tap = 0; tap < down_.taps; ++tap) pick(picture, down_.sources[down_.at(tap, y)]);
    for (int x = 0; x < across_.outputs; x += kLanes) {
      VF sum = Zero(df);
      VF total_weight = Zero(df);
      for (int row_tap = 0; row_tap < down_.taps; ++row_tap) {
        const VF row_weight = Set(df, down_.weights[down_.at(row_tap, y)]);
        const int first = slot_of(down_.sources[down_.at(row_tap, y)]) * across_.taps;
        for (int tap = 0; tap < across_.taps; ++tap) {
          const VF weight = Mul(row_weight, LoadU(df, &across_.weights[across_.at(tap, x)]));
          sum = Add(sum, Mul(weight, Load(df, picked_.row(first + tap) + x)));
          total_weight = Add(total_weight, weight);
        }
      }
      StoreU(normalised_ ? MaskedDivOr(sum, first_lanes_of(across_.outputs - x), sum, total_weight) : sum, df,
             to + x);
    }
  }

 private:
  static Mask<decltype(df)> first_lanes_of(int count) { return RebindMask(df, first_lanes(count)); }

  // The source rows of an output row are consecutive, so no two of them share a slot.
  int slot_of(int source_row) const { return source_row % down_.taps; }

  void pick(const Picture& picture, int source_row) {
    const int slot = slot_of(source_row);
    if (held_rows_[slot] == source_row) return;
    held_rows_[slot] = source_row;
    float* samples = source_.row(0);
    centre_row(picture, source_row, samples);
    for (int tap = 0; tap < across_.taps; ++tap) {
      std::ranges::transform(std::span(across_.sources).subspan(across_.at(tap, 0), across_.outputs),
                             picked_.row(slot * across_.taps + tap), [&](int x) { return samples[x]; });
    }
  }

  ResamplingAxis across_;
  ResamplingAxis down_;
  bool normalised_;
  simd::PaddedRows<float> source_;
  simd::PaddedRows<float> picked_;  // by slot and horizontal tap
  std::vector<int> held_rows_;      // by slot
};

// Blurs a level, and keeps its even rows and columns.
class Halver {
 public:
  // For levels up to this wide.
  explicit Halver(int width) : by_parity_(2, width / 2 + 2 * kMaxRadius) {}

  // Row y of the next level, which is `width` wide. It writes whole vectors.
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
  simd::PaddedRows<float> by_parity_;  // of the column, after the vertical pass
};

}  // namespace lockstep::float_vif::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
