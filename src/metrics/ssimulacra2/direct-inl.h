// The direct form for one channel of one level, a row at a time.
#if defined(LOCKSTEP_SSIMULACRA2_DIRECT_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LOCKSTEP_SSIMULACRA2_DIRECT_INL_H
#undef LOCKSTEP_SSIMULACRA2_DIRECT_INL_H
#else
#define LOCKSTEP_SSIMULACRA2_DIRECT_INL_H
#endif

#include "metrics/blur/rows-inl.h"
#include "metrics/ssimulacra2/tallies-inl.h"

#if LOCKSTEP_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace lockstep::ssimulacra2::HWY_NAMESPACE {

// This class has the same interface as RecursiveChannel.
class DirectChannel {
 public:
  struct Scratch {
    explicit Scratch(int width) : rows(4, width) {}
    // Each plane has one row.
    simd::PaddedRows<float> rows;
  };

  DirectChannel(int width, int height, bool with_structure, bool distorted)
      : width_(width),
        height_(height),
        with_structure_(with_structure),
        samples_(kAhead + 1, width, height),
        tallies_(distorted ? width : 0, height) {
    for (int plane = 0; plane < 4; ++plane) {
      const bool is_own = distorted ? plane == 1 || (plane > 1 && with_structure) : plane == 0;
      filtered_.emplace_back(2 * kAhead + 1, is_own ? width : 0, height);
    }
  }

  static constexpr int kTileStride = 1;
  Real* row(int y) const { return reinterpret_cast<Real*>(samples_.row(y)); }

  void take_row(int y, const DirectChannel* reference, Scratch& scratch) const {
    float* const samples = samples_.row(y);
    std::fill_n(samples + width_, kLanes + kAhead, 0.0F);
    if (reference == nullptr) return filter_across(samples, filtered_[0].row(y));
    with_structure_ ? compare<4>(y, *reference, scratch) : compare<2>(y, *reference, scratch);
  }

  const Tallies& tallies() const { return tallies_; }

 private:
  using RowRing = blur::HWY_NAMESPACE::RowRing;
  static constexpr auto kTaps = blur::taps_of<kAhead>(direct_tap);

  HWY_NOINLINE void filter_across(const float* from, float* to) const {
    for (int x = 0, width = width_; x < width; x += kLanes)
      store(blur::HWY_NAMESPACE::weigh_across(kTaps, from + x), to + x);
  }

  template <int kPlanes>
  HWY_NOINLINE void compare(int y, const DirectChannel& reference, const Scratch& scratch) const {
    const float* const wanted = reference.samples_.row(y);
    const float* const got = samples_.row(y);
    const std::array rows{scratch.rows.row(0), scratch.rows.row(1), scratch.rows.row(2), scratch.rows.row(3)};
    for (int x = 0, end = width_ + kAhead; x < end; x += kLanes) {
      const DirectPlanes planes = direct_planes(load(wanted + x), load(got + x));
      UNROLL
      for (int plane = 1; plane < kPlanes; ++plane) store(planes.at[plane], rows[plane] + x);
    }
    for (int plane = 1; plane < kPlanes; ++plane) filter_across(rows[plane], filtered_[plane].row(y));
    const int last = y == height_ - 1 ? y : y - kAhead;
    for (int row = std::max(y - kAhead, 0); row <= last; ++row) tally_row<kPlanes>(row, reference);
  }

  template <int kPlanes>
  HWY_NOINLINE void tally_row(int y, const DirectChannel& reference) const {
    const auto window_of = [y](const RowRing& ring) {
      return blur::HWY_NAMESPACE::RowWindow<kTaps.size()>(y, [&](int row) { return ring.row(row); });
    };
    const std::array windows{window_of(reference.filtered_[0]), window_of(filtered_[1]),
                             window_of(filtered_[2]), window_of(filtered_[3])};
    const float* const wanted = reference.samples_.row(y);
    const float* const got = samples_.row(y);
    for (int x = 0, width = width_; x < width; x += kLanes) {
      DirectPlanes blurred{};
      UNROLL
      for (int plane = 0; plane < kPlanes; ++plane) blurred.at[plane] = windows[plane].weigh_down(kTaps, x);
      const int tile = x / kLanes;
      Tally run = tallies_.resume(tile, y);
      if (kPlanes == 4) run = with_structure(run, direct_structure_error(blurred));
      run =
          with_edge(run, edge_error(load(wanted + x), load(got + x), blurred.at[0], distorted_mean(blurred)));
      tallies_.pause(tile, tallies_.after_row(tile, y, run));
    }
  }

  int width_;
  int height_;
  bool with_structure_;
  RowRing samples_;
  // Holds each plane after filtering along the rows. Only the reference has the first plane.
  std::vector<RowRing> filtered_;
  Tallies tallies_;
};

}  // namespace lockstep::ssimulacra2::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
