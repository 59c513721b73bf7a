// The recursive form for one channel of one level, a band of kLanes rows at a time. The recursion cannot be
// cut along a line, so the pass along the rows runs on transposed tiles, with a row in each lane.
#if defined(LOCKSTEP_SSIMULACRA2_RECURSIVE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LOCKSTEP_SSIMULACRA2_RECURSIVE_INL_H
#undef LOCKSTEP_SSIMULACRA2_RECURSIVE_INL_H
#else
#define LOCKSTEP_SSIMULACRA2_RECURSIVE_INL_H
#endif

#include "metrics/ssimulacra2/tallies-inl.h"
#include "simd/transpose-inl.h"

#if LOCKSTEP_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace lockstep::ssimulacra2::HWY_NAMESPACE {

#include "metrics/ssimulacra2/resonators.kernel"

// The last rows of a plane: a band and the rows that the pass down the columns looks back on. A tile is
// kLanes columns, and its rows lie together.
class TileRing {
 public:
  static constexpr int kRows = kLanes > 4 ? 32 : 16;
  // The odd stride keeps a row's tiles from all falling into one set of the cache.
  static constexpr int kStride = kRows + 1;
  static_assert(kRows >= kLanes + kAhead + kBehind);

  explicit TileRing(int width) : vectors_(divide_up(width, kLanes) * kStride) {}
  static int place(int y) { return y & (kRows - 1); }
  Real& at(int tile, int y) const { return vectors_.data()[tile * kStride + place(y)]; }

 private:
  VectorArray<Real> vectors_;
};

HWY_INLINE void turn(const Real* from, Real* to) {
  VF rows[kLanes];
  UNROLL
  for (int i = 0; i < kLanes; ++i) rows[i] = from[i].v;
  transpose(rows);
  UNROLL
  for (int i = 0; i < kLanes; ++i) to[i] = rows[i];
}

// A band with a vector for each column, and zeros on both sides.
class TurnedBand {
 public:
  explicit TurnedBand(int widest) : columns_(kMargin + round_up(widest, kLanes) + kAhead) {}

  HWY_NOINLINE void take(const TileRing& plane, int top, int width) {
    Real* const to = columns_.data() + kMargin;
    for (int x = 0; x < width; x += kLanes) turn(&plane.at(x / kLanes, top), to + x);
    for (int x = width; x < round_up(width, kLanes) + kAhead; ++x) to[x] = 0.0F;
  }

  const Real* columns() const { return columns_.data() + kMargin; }

 private:
  static constexpr int kMargin = kAhead + kBehind;

  VectorArray<Real> columns_;
};

// Blurs `a`, or its product with `b`.
template <bool kProduct>
HWY_NOINLINE void blur_across(const Real* a, const Real* b, int top, int width, const TileRing& out) {
  const auto input = [=](int x) HWY_ATTR { return kProduct ? a[x] * b[x] : a[x]; };
  Resonators state = at_rest();
  for (int x = 0; x < kAhead; ++x) state = step_across(state, input(x));
  for (int left = 0; left < width; left += kLanes) {
    Real tile[kLanes];
    for (int first = 0; first < kLanes; first += 4) {
      const int x = left + first;
      Quartet drives;
      UNROLL
      for (int i = 0; i < 4; ++i) drives.at[i] = input(x + i - kBehind) + input(x + i + kAhead);
      const RowProgress progress = four_across(state, drives, x, width);
      state = progress.state;
      UNROLL
      for (int i = 0; i < 4; ++i) tile[first + i] = progress.outputs.at[i];
    }
    turn(tile, &out.at(left / kLanes, top));
  }
}

class RecursiveChannel {
 public:
  // All channels and levels share one Scratch.
  struct Scratch {
    explicit Scratch(int width) : reference(width), distorted(width) {}
    TurnedBand reference;
    TurnedBand distorted;
  };

  RecursiveChannel(int width, int height, bool with_structure, bool distorted)
      : width_(width),
        height_(height),
        with_structure_(with_structure),
        samples_(width),
        mean_(width),
        square_(with_structure ? width : 0),
        product_(with_structure && distorted ? width : 0),
        states_(distorted ? kBlurs * divide_up(width, kLanes) : 0),
        tallies_(distorted ? width : 0, height) {}

  // row(y) is where the vectors of a row's samples go, and they lie kTileStride apart.
  static constexpr int kTileStride = TileRing::kStride;
  Real* row(int y) const { return &samples_.at(0, y); }

  // Call this once the row has its samples, and for the reference first. The reference itself passes null as
  // `reference`.
  void take_row(int y, const RecursiveChannel* reference, Scratch& scratch) const {
    if (y % kLanes != kLanes - 1 && y != height_ - 1) return;
    const int top = y - y % kLanes;
    TurnedBand& own = reference == nullptr ? scratch.reference : scratch.distorted;
    own.take(samples_, top, width_);
    blur_across</*kProduct=*/false>(own.columns(), nullptr, top, width_, mean_);
    if (with_structure_) blur_across</*kProduct=*/true>(own.columns(), own.columns(), top, width_, square_);
    if (reference == nullptr) return;
    if (!with_structure_) return compare_band</*kStructure=*/false>(top, *reference);
    blur_across</*kProduct=*/true>(scratch.reference.columns(), own.columns(), top, width_, product_);
    compare_band</*kStructure=*/true>(top, *reference);
  }

  const Tallies& tallies() const { return tallies_; }

 private:
  static constexpr int kBlurs = 5;

  // Feeds a band's rows to kCount blurs side by side, which hides the latency of each. `out` gets the
  // results, which lie kAhead rows higher.
  template <int kCount>
  HWY_INLINE void blur_down(const TileRing* const* in, int tile, int top, int end, Resonators* kept,
                            Real (*out)[kLanes + kAhead]) const {
    const int height = height_;
    const Real zero = 0.0F;
    Resonators states[kCount];
    const Real* rows[kCount];
    UNROLL
    for (int i = 0; i < kCount; ++i) {
      states[i] = top == 0 ? at_rest() : kept[i];
      rows[i] = &in[i]->at(tile, 0);
    }
    for (int y = top; y < end; ++y) {
      const int behind = y - kAhead - kBehind;
      UNROLL
      for (int i = 0; i < kCount; ++i) {
        states[i] = step_down(states[i], (behind >= 0 ? rows[i][TileRing::place(behind)] : zero) +
                                             (y < height ? rows[i][TileRing::place(y)] : zero));
        out[i][y - top] = response(states[i]);
      }
    }
    UNROLL
    for (int i = 0; i < kCount; ++i) kept[i] = states[i];
  }

  template <bool kStructure>
  HWY_NOINLINE void compare_band(int top, const RecursiveChannel& reference) const {
    const int end = top + kLanes < height_ ? top + kLanes : height_ + kAhead;
    const int first = std::max(top - kAhead, 0);
    const std::array planes{&reference.mean_, &mean_, &reference.square_, &square_, &product_};
    for (int tile = 0; tile * kLanes < width_; ++tile) {
      Resonators* const states = states_.data() + ptrdiff_t{kBlurs} * tile;
      Real blurs[kBlurs][kLanes + kAhead];
      blur_down<2>(planes.data(), tile, top, end, states, blurs);
      if (kStructure) blur_down<3>(&planes[2], tile, top, end, states + 2, blurs + 2);

      Tally run = tallies_.resume(tile, first);
      for (int y = first; y < end - kAhead; ++y) {
        const int i = y + kAhead - top;
        if (kStructure)
          run = with_structure(
              run, structure_error(blurs[0][i], blurs[1][i], blurs[2][i], blurs[3][i], blurs[4][i]));
        run = with_edge(
            run, edge_error(reference.samples_.at(tile, y), samples_.at(tile, y), blurs[0][i], blurs[1][i]));
        run = tallies_.after_row(tile, y, run);
      }
      tallies_.pause(tile, run);
    }
  }

  int width_;
  int height_;
  bool with_structure_;
  TileRing samples_;
  // `mean_`, `square_` and `product_` are blurred along the rows.
  TileRing mean_;
  TileRing square_;
  TileRing product_;
  // The pass down the columns keeps its state here from band to band.
  VectorArray<Resonators> states_;
  Tallies tallies_;
};

}  // namespace lockstep::ssimulacra2::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
