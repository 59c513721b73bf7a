// From a plane to its shrunk copy.
#if defined(LOCKSTEP_SPEED_SHRINK_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LOCKSTEP_SPEED_SHRINK_INL_H
#undef LOCKSTEP_SPEED_SHRINK_INL_H
#else
#define LOCKSTEP_SPEED_SHRINK_INL_H
#endif

#include <hwy/cache_control.h>

#include <algorithm>
#include <array>
#include <optional>
#include <vector>

#include "metrics/prescale-inl.h"
#include "metrics/speed/model.h"

#if LOCKSTEP_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace lockstep::speed::HWY_NAMESPACE {

using namespace lockstep::HWY_NAMESPACE;

// Centred and Change are the two sources of samples. Each loads up to `count` values from (x, y). Their steps
// are exact, whether fused or not.
template <class Sample>
struct Centred {
  HWY_INLINE VF load(int x, int y, int count) const {
    const VF samples = ConvertTo(df, load_widened(plane.row<const Sample>(y) + x, count));
    if constexpr (sizeof(Sample) == 1) return Sub(samples, Set(df, kMidGrey));
    return MulSub(samples, Set(df, unit), Set(df, kMidGrey));
  }

  HWY_INLINE void prefetch(int x, int y) const { hwy::Prefetch(plane.row<const Sample>(y) + x); }

  Plane plane;
  float unit;
};

template <class Sample>
struct Change {
  HWY_INLINE VF load(int x, int y, int count) const {
    const VF steps = ConvertTo(df, Sub(load_widened(earlier.row<const Sample>(y) + x, count),
                                       load_widened(later.row<const Sample>(y) + x, count)));
    return sizeof(Sample) == 1 ? steps : Mul(steps, Set(df, unit));
  }

  HWY_INLINE void prefetch(int x, int y) const {
    hwy::Prefetch(earlier.row<const Sample>(y) + x);
    hwy::Prefetch(later.row<const Sample>(y) + x);
  }

  Plane earlier;
  Plane later;
  float unit;
};

class Shrinker {
 public:
  Shrinker(const Format& format, const Comparison::Shared& shared, const Geometry& geometry)
      : taps_(geometry.wide_taps),
        radius_(static_cast<int>(taps_.size() / 2)),
        source_width_(format.plane_width(shared.plane)),
        source_height_(format.plane_height(shared.plane)),
        width_(shared.width),
        height_(shared.height),
        shrunk_width_(geometry.shrunk_width),
        shrunk_height_(geometry.shrunk_height),
        rows_(2, width_ + 2 * kMargin),
        shrunk_(shrunk_height_, shrunk_width_) {
    if (!shared.prescales(format)) return;
    prescaler_.emplace(ResamplingAxis(shared.resampler, source_width_, width_),
                       ResamplingAxis(shared.resampler, source_height_, height_));
  }

  template <class Source>
  const simd::PaddedRows<float>& shrink(const Source& source) {
    if (prescaler_) prescaler_->restart();
    for (int y = 0; y < shrunk_height_; ++y) {
      std::array<int, kMaxTaps> rows;
      for (int k = 0; k < std::ssize(taps_); ++k) rows[k] = mirror(kShrink * y - radius_ + k, height_);
      if (prescaler_) {
        sum_prescaled_columns(source, rows);
      } else {
        sum_columns(source, rows);
      }
      sum_across(shrunk_.row(y));
    }
    return shrunk_;
  }

 private:
  static constexpr int kMaxTaps = 35;
  // The margin has room for the mirror image, and for the outputs beyond the last.
  static constexpr int kMargin = 64;

  float* columns() const { return rows_.row(0) + kMargin; }

  // Several vectors are summed at a time, since each sum is a chain of dependent additions.
  template <class Source>
  void sum_columns(Source source, const std::array<int, kMaxTaps>& rows) {
    constexpr int kChains = 4;
    const std::span<const float> taps = taps_;
    float* to = columns();
    const int width = width_;
    const int last_row = height_ - 1;
    for (int next = 0; next < width; next += kChains * kLanes) {
      // The last step overlaps the one before. Every plane is wider than one step.
      const int x = std::min(next, width - kChains * kLanes);
      VF sums[kChains] = {Zero(df), Zero(df), Zero(df), Zero(df)};
      for (size_t k = 0; k < taps.size(); ++k) {
        // The processor does not foresee the jump to the next band of rows.
        const int ahead = std::min(rows[k] + kShrink, last_row);
        source.prefetch(x, ahead);
        if (kLanes == 16) source.prefetch(x + 2 * kLanes, ahead);
        UNROLL
        for (int i = 0; i < kChains; ++i) {
          sums[i] = Add(sums[i], Mul(Set(df, taps[k]), source.load(x + i * kLanes, rows[k], kLanes)));
        }
      }
      UNROLL
      for (int i = 0; i < kChains; ++i) StoreU(sums[i], df, to + x + i * kLanes);
    }
  }

  template <class Source>
  void sum_prescaled_columns(Source source, const std::array<int, kMaxTaps>& rows) {
    const auto load_row = [source, this](int y, float* to) HWY_ATTR {
      const int width = source_width_;
      const int ahead = std::min(y + kShrink * source_height_ / height_, source_height_ - 1);
      int x = 0;
      for (; x + kLanes <= width; x += kLanes) {
        source.prefetch(x, ahead);
        Store(source.load(x, y, kLanes), df, to + x);
      }
      Store(source.load(x, y, width - x), df, to + x);
    };
    float* sums = columns();
    float* row = rows_.row(1);
    const int width = width_;
    std::fill_n(sums, round_up(width, kLanes), 0.0F);
    for (size_t k = 0; k < taps_.size(); ++k) {
      prescaler_->write_row(load_row, rows[k], row);
      const VF tap = Set(df, taps_[k]);
      for (int x = 0; x < width; x += kLanes)
        Store(Add(Load(df, sums + x), Mul(tap, Load(df, row + x))), df, sums + x);
    }
  }

  // The values are 16 apart, which scalars fetch faster than a gather.
  void sum_across(float* to) const {
    constexpr int kChains = 4;
    float* sums = columns();
    for (int i = 1; i <= radius_; ++i) {
      sums[-i] = sums[i];
      sums[width_ - 1 + i] = sums[width_ - 1 - i];
    }
    for (int x = 0; x < shrunk_width_; x += kChains) {
      float totals[kChains] = {};
      const float* from = sums + kShrink * x - radius_;
      for (const float tap : taps_) {
        UNROLL
        for (int i = 0; i < kChains; ++i) totals[i] += tap * from[kShrink * i];
        ++from;
      }
      std::copy_n(totals, kChains, to + x);
    }
  }

  std::vector<float> taps_;
  int radius_;
  int source_width_;
  int source_height_;
  // `width_` and `height_` are the size after prescaling.
  int width_;
  int height_;
  int shrunk_width_;
  int shrunk_height_;
  // Row 0 holds the sums down the columns, and row 1 a prescaled row.
  simd::PaddedRows<float> rows_;
  simd::PaddedRows<float> shrunk_;
  std::optional<Prescaler> prescaler_;
};

}  // namespace lockstep::speed::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
