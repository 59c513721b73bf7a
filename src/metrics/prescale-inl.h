// Prescaling with Highway.
#if defined(LOCKSTEP_METRICS_PRESCALE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LOCKSTEP_METRICS_PRESCALE_INL_H
#undef LOCKSTEP_METRICS_PRESCALE_INL_H
#else
#define LOCKSTEP_METRICS_PRESCALE_INL_H
#endif

#include <algorithm>
#include <array>
#include <span>
#include <utility>
#include <vector>

#include "metrics/prescale.h"
#include "simd/padded_row.h"
#include "simd/vectors-inl.h"

#if LOCKSTEP_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace lockstep::HWY_NAMESPACE {

// Resizes one plane at a time. The samples that an output row picks from a source row are the same for every
// output row, so they are picked once.
class Prescaler {
 public:
  Prescaler(const ResamplingAxis& across, const ResamplingAxis& down)
      : down_(down),
        width_(across.outputs),
        source_(1, across.inputs),
        weights_(across.taps + 1, width_),
        steps_(across.taps, width_),
        picked_(down.taps * across.taps, width_),
        held_rows_(down.taps) {
    for (int tap = 0; tap < across.taps; ++tap) {
      std::copy_n(&across.weights[across.at(tap, 0)], width_, weights_.row(tap));
      for (int x = 0; x < width_; x += kLanes) {
        const auto sources = std::span(&across.sources[across.at(tap, x)], std::min(kLanes, width_ - x));
        const auto [first, last] = std::ranges::minmax(sources);
        std::ranges::transform(sources, steps_.row(tap) + x, [first = first](int at) { return at - first; });
        starts_.push_back(first);
        within_two_vectors_ &= last - first < 2 * kLanes;
      }
    }
  }

  // Call this before the first row of each plane.
  void restart() { std::ranges::fill(held_rows_, -1); }

  // load_row(y, to) must write a row of the source. It and this function both write whole vectors.
  template <class LoadRow>
  void write_row(LoadRow load_row, int y, float* to) {
    for (int tap = 0; tap < down_.taps; ++tap) {
      const int row = down_.sources[down_.at(tap, y)];
      if (std::exchange(held_rows_[slot_of(row)], row) == row) continue;
      load_row(row, source_.row(0));
      pick(slot_of(row));
    }
    switch (down_.taps) {
      case 1: return mix<1>(y, to);
      case 2: return mix<2>(y, to);
      case 4: return mix<4>(y, to);
      default: return mix<9>(y, to);
    }
  }

 private:
  // The source rows of an output row are consecutive, so no two of them share a slot.
  int slot_of(int source_row) const { return source_row % down_.taps; }

  void pick(int slot) {
    const int* start = starts_.data();
    const float* source = source_.row(0);
    const int width = width_;
    const bool near = within_two_vectors_;
    for (int tap = 0; tap < down_.taps; ++tap) {
      const int* steps = steps_.row(tap);
      float* to = picked_.row(slot * down_.taps + tap);
      for (int x = 0; x < width; x += kLanes) {
        const float* from = source + *start++;
        const V32 places = Load(d32, steps + x);
        Store(near ? TwoTablesLookupLanes(df, LoadU(df, from), LoadU(df, from + kLanes),
                                          IndicesFromVec(df, places))
                   : GatherIndex(df, from, places),
              df, to + x);
      }
    }
  }

  template <int kTaps>
  void mix(int y, float* to) const {
    std::array<float, kTaps> row_weights;
    std::array<const float*, kTaps> rows;
    for (int tap = 0; tap < kTaps; ++tap) {
      row_weights[tap] = down_.weights[down_.at(tap, y)];
      rows[tap] = picked_.row(slot_of(down_.sources[down_.at(tap, y)]) * kTaps);
    }
    const float* weights = weights_.row(0);
    // `picked_` has the same pitch.
    const ptrdiff_t pitch = weights_.row(1) - weights;
    const int width = width_;
    const bool normalised = down_.normalised;
    for (int x = 0; x < width; x += kLanes) {
      VF sum = Zero(df);
      VF total_weight = Zero(df);
      _Pragma("GCC unroll 2") for (int row_tap = 0; row_tap < kTaps; ++row_tap) {
        UNROLL
        for (int tap = 0; tap < kTaps; ++tap) {
          const VF weight = Mul(Set(df, row_weights[row_tap]), Load(df, weights + tap * pitch + x));
          sum = Add(sum, Mul(weight, Load(df, rows[row_tap] + tap * pitch + x)));
          total_weight = Add(total_weight, weight);
        }
      }
      if (normalised) sum = MaskedDivOr(sum, RebindMask(df, first_lanes(width - x)), sum, total_weight);
      StoreU(sum, df, to + x);
    }
  }

  ResamplingAxis down_;
  int width_;
  simd::PaddedRows<float> source_;
  // There is one row of weights for each horizontal tap.
  simd::PaddedRows<float> weights_;
  // For each horizontal tap, this gives each output's source column relative to its vector's start.
  simd::PaddedRows<int> steps_;
  // There is one row of picked samples for each slot and horizontal tap.
  simd::PaddedRows<float> picked_;
  // For each horizontal tap, this gives the first source column of each vector.
  std::vector<int> starts_;
  bool within_two_vectors_ = true;
  // Records which source row each slot holds.
  std::vector<int> held_rows_;
};

}  // namespace lockstep::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
