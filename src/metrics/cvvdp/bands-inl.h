// The levels of the pyramids and their bands, a row at a time.
#if defined(LOCKSTEP_CVVDP_BANDS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LOCKSTEP_CVVDP_BANDS_INL_H
#undef LOCKSTEP_CVVDP_BANDS_INL_H
#else
#define LOCKSTEP_CVVDP_BANDS_INL_H
#endif

#include "metrics/blur/rows-inl.h"
#include "metrics/cvvdp/time-inl.h"

#if LOCKSTEP_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace lockstep::cvvdp::HWY_NAMESPACE {

using blur::HWY_NAMESPACE::RowRing;
using blur::HWY_NAMESPACE::RowWindow;
using blur::HWY_NAMESPACE::weigh_across;
#include "metrics/cvvdp/formulas.kernel"

HWY_INLINE Channels load_channels(const ChannelRows& rows, int x) {
  return {{load(rows[0] + x), load(rows[1] + x), load(rows[2] + x), load(rows[3] + x)}};
}

// The latest rows of each channel.
class ChannelRings {
 public:
  ChannelRings(int rows, const Level& level) {
    for (int c = 0; c < kChannels; ++c) rings_.emplace_back(rows, level.width, level.height);
  }

  const RowRing& operator[](int channel) const { return rings_[channel]; }
  ChannelRows rows(int y) const {
    return {rings_[0].row(y), rings_[1].row(y), rings_[2].row(y), rings_[3].row(y)};
  }

 private:
  std::vector<RowRing> rings_;
};

// A reduction reads this many rows.
constexpr int kReducedRows = 5;

// Makes row `y` of the level after `level`. `columns` is scratch.
inline HWY_NOINLINE void reduce_row(const RowRing& from, const Level& level, int y, float* columns,
                                    float* to) {
  static constexpr auto kTaps = blur::taps_of<2>(reduce_tap);
  const int width = level.width;
  const RowWindow<kTaps.size()> window(
      2 * y, [&](int row) { return from.row(mirror_with_edge(row, level.height)); });
  for (int x = 0; x < width; x += kLanes) store(window.weigh_down(kTaps, x), columns + x);
  for (const int x : {-2, -1, width, width + 1}) columns[x] = columns[mirror_with_edge(x, width)];
  for (int x = 0; x < width; x += 2 * kLanes) {
    Real samples[6];
    UNROLL
    for (int i = 0; i < 6; i += 2) LoadInterleaved2(df, columns + x + i - 2, samples[i].v, samples[i + 1].v);
    store(blur::HWY_NAMESPACE::weigh(kTaps, [&](int i) HWY_ATTR { return samples[i + 2]; }), to + x / 2);
  }
  const int last = (width - 1) / 2;
  to[last] = 0;
  for (int i = -2; i <= 2; ++i) to[last] += last_reduce_tap(i, width, level.height) * columns[2 * last + i];
}

// Makes row `y` of the expansion of the level `smaller`.
inline HWY_NOINLINE void expand_row(const RowRing& from, const Level& smaller, int y, float* columns,
                                    float* to) {
  const int width = smaller.width;
  const float* const before = from.row(std::max(y / 2 - 1, 0));
  const float* const centre = from.row(y / 2);
  const float* const after = from.row(std::min(y / 2 + 1, smaller.height - 1));
  for (int x = 0; x < width; x += kLanes) {
    store(y % 2 == 0 ? expanded_on(load(before + x), load(centre + x), load(after + x))
                     : expanded_between(load(centre + x), load(after + x)),
          columns + x);
  }
  columns[-1] = columns[0];
  columns[width] = columns[width - 1];
  for (int x = 0; x < width; x += kLanes) {
    const Real own = load(columns + x);
    const Real next = load_unaligned(columns + x + 1);
    StoreInterleaved2(expanded_on(load_unaligned(columns + x - 1), own, next).v,
                      expanded_between(own, next).v, df, to + 2 * x);
  }
}

// Replaces the reference's expanded level by its contrasts, and keeps the sensitivities.
inline HWY_NOINLINE void see_reference(const Level& level, const ChannelRows values,
                                       const ChannelRows smoothed, const ChannelRows kept) {
  for (int x = 0, width = level.width; x < width; x += kLanes) {
    const Channels smooth = load_channels(smoothed, x);
    const Channels sensitivity = sensitivities(background_of(smooth.at[0]), level.tables.data());
    const Channels seen = seen_contrasts(load_channels(values, x), smooth, sensitivity);
    UNROLL
    for (int c = 0; c < kChannels; ++c) {
      store(sensitivity.at[c], kept[c] + x);
      store(seen.at[c], smoothed[c] + x);
    }
  }
}

// One band of one distorted video.
class Band {
 public:
  explicit Band(const Level& level)
      : level_(level),
        lag_(is_blurred(level.width, level.height) ? kMaskRadius : 0),
        signals_(2 * lag_ + 1, level),
        differences_(lag_ + 1, level),
        columns_(kChannels + 1, level.width) {}

  HWY_NOINLINE void take_row(int y, const ChannelRows values, const ChannelRows smoothed,
                             const ChannelRows wanted, const ChannelRows sensitivity,
                             std::span<double, kChannels> means) const {
    const ChannelRows signals = signals_.rows(y);
    const ChannelRows differences = differences_.rows(y);
    for (int x = 0, width = level_.width; x < width; x += kLanes) {
      const Channels got =
          seen_contrasts(load_channels(values, x), load_channels(smoothed, x), load_channels(sensitivity, x));
      UNROLL
      for (int c = 0; c < kChannels; ++c) {
        const Real contrast = load(wanted[c] + x);
        store(masking_signal(contrast, got.at[c]), signals[c] + x);
        store(contrast_difference(contrast, got.at[c]), differences[c] + x);
      }
    }
    for (int row = std::max(y - lag_, 0); row <= (y == level_.height - 1 ? y : y - lag_); ++row)
      add_squares(lag_ > 0 ? blurred_signals(row) : signals, differences_.rows(row), means);
  }

 private:
  HWY_NOINLINE ChannelRows blurred_signals(int y) const {
    ChannelRows blurred{};
    for (int c = 0; c < kChannels; ++c) {
      const RowWindow<kMaskTaps.size()> window(
          y, [&](int row) { return signals_[c].row(mirror(row, level_.height)); });
      float* const columns = columns_.row(kChannels);
      float* const to = blurred.at(c) = columns_.row(c);
      const int width = level_.width;
      for (int x = 0; x < width; x += kLanes) store(window.weigh_down(kMaskTaps, x), columns + x);
      columns_.mirror_ends(columns, kMaskRadius);
      for (int x = 0; x < width; x += kLanes) store(weigh_across(kMaskTaps, columns + x), to + x);
    }
    return blurred;
  }

  HWY_NOINLINE void add_squares(const ChannelRows signals, const ChannelRows differences,
                                std::span<double, kChannels> means) const {
    VF sums[kChannels]{Zero(df), Zero(df), Zero(df), Zero(df)};
    for (int x = 0, width = level_.width; x < width; x += kLanes) {
      const Channels squares = visible_squares(load_channels(signals, x), load_channels(differences, x));
      const auto inside = RebindMask(df, first_lanes(width - x));
      UNROLL
      for (int c = 0; c < kChannels; ++c) sums[c] = Add(sums[c], IfThenElseZero(inside, squares.at[c].v));
    }
    for (int c = 0; c < kChannels; ++c) means[c] += ReduceSum(df, sums[c]) / level_.pixels();
  }

  const Level& level_;
  int lag_;
  ChannelRings signals_;
  ChannelRings differences_;
  // Holds each channel's blurred signal, and one row between the two passes.
  simd::PaddedRows<float> columns_;
};

}  // namespace lockstep::cvvdp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
