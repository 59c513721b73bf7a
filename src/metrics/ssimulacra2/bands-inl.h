// One channel of one level, blurred and compared a band of kLanes rows at a time. The recursion cannot be cut
// along a line, so the pass along the rows runs on transposed tiles, with a row in each lane.
#if defined(LOCKSTEP_SSIMULACRA2_BANDS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LOCKSTEP_SSIMULACRA2_BANDS_INL_H
#undef LOCKSTEP_SSIMULACRA2_BANDS_INL_H
#else
#define LOCKSTEP_SSIMULACRA2_BANDS_INL_H
#endif

#include "metrics/ssimulacra2/ssimulacra2.h"
#include "simd/padded_row.h"
#include "simd/real-inl.h"
#include "simd/transpose-inl.h"

#if LOCKSTEP_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace lockstep::ssimulacra2::HWY_NAMESPACE {

using namespace lockstep::HWY_NAMESPACE;
using namespace lockstep::HWY_NAMESPACE::vector;
#include "metrics/ssimulacra2/blur.kernel"
#include "metrics/ssimulacra2/maps.kernel"

// Aligned room for `count` values of a type that is made of vectors.
template <class T>
class VectorArray {
 public:
  explicit VectorArray(int count) : floats_(1, count * static_cast<int>(sizeof(T) / sizeof(float))) {}
  T* data() const { return reinterpret_cast<T*>(floats_.row(0)); }

 private:
  simd::PaddedRows<float> floats_;
};

// The last rows of a plane: a band and the rows that the pass down the columns looks back on. A tile is
// kLanes columns, and its rows lie together.
class TileRing {
 public:
  explicit TileRing(int width) : vectors_(divide_up(width, kLanes) * kStride) {}
  Real& at(int tile, int y) const { return vectors_.data()[tile * kStride + (y & (kRows - 1))]; }

 private:
  static constexpr int kRows = kLanes > 4 ? 32 : 16;
  static constexpr int kStride = kRows + 1;  // keeps a row out of one set of the cache
  static_assert(kRows >= kLanes + kAhead + kBehind);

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
  for (int x = 0; x < kAhead; ++x) state = advance(state, 0.0F, input(x));
  for (int left = 0; left < width; left += kLanes) {
    Real tile[kLanes];
    UNROLL
    for (int i = 0; i < kLanes; ++i) {
      state = advance(state, input(left + i - kBehind), input(left + i + kAhead));
      tile[i] = response(state);
    }
    turn(tile, &out.at(left / kLanes, top));
  }
}

// What the pass down the columns keeps of one tile from band to band.
struct ColumnState {
  Resonators blurs[5];
  Tally recent;
  Tally total;
};

class Channel {
 public:
  Channel(Size size, bool with_structure, bool distorted)
      : size_(size),
        with_structure_(with_structure),
        samples_(size.width),
        mean_(size.width),
        square_(with_structure ? size.width : 0),
        cross_(with_structure && distorted ? size.width : 0),
        states_(distorted ? tiles() : 0) {}

  const TileRing& samples() const { return samples_; }

  // `reference` is null for the reference itself.
  void blur_band(int top, TurnedBand& own, const TurnedBand* reference) const {
    own.take(samples_, top, size_.width);
    blur_across<false>(own.columns(), nullptr, top, size_.width, mean_);
    if (!with_structure_) return;
    blur_across<true>(own.columns(), own.columns(), top, size_.width, square_);
    if (reference != nullptr)
      blur_across<true>(reference->columns(), own.columns(), top, size_.width, cross_);
  }

  void compare_band(int top, const Channel& reference) const {
    with_structure_ ? compare_band_as<true>(top, reference) : compare_band_as<false>(top, reference);
  }

  // `row` is scratch.
  void sum_up(float* row, double* powers) const {
    for (int power = 0; power < kPowers; ++power) {
      for (int tile = 0; tile < tiles(); ++tile) {
        const ColumnState& state = states_.data()[tile];
        store(part_of(plus(state.total, state.recent), power), row + tile * kLanes);
      }
      powers[power] = total_of_columns({row, static_cast<size_t>(size_.width)});
    }
  }

 private:
  int tiles() const { return divide_up(size_.width, kLanes); }

  // Feeds a band's rows to one blur. `out` gets the results, which lie kAhead rows higher.
  HWY_INLINE void blur_down(const TileRing& in, int tile, int top, int end, Resonators& kept,
                            Real* out) const {
    const int height = size_.height;
    const Real zero = 0.0F;
    Resonators state = top == 0 ? at_rest() : kept;
    for (int y = top; y < end; ++y) {
      const int behind = y - kAhead - kBehind;
      state = advance(state, behind >= 0 ? in.at(tile, behind) : zero, y < height ? in.at(tile, y) : zero);
      out[y - top] = response(state);
    }
    kept = state;
  }

  template <bool kStructure>
  HWY_NOINLINE void compare_band_as(int top, const Channel& reference) const {
    const int end = top + kLanes < size_.height ? top + kLanes : size_.height + kAhead;
    const std::array planes{&reference.mean_, &mean_, &reference.square_, &square_, &cross_};
    for (int tile = 0; tile < tiles(); ++tile) {
      ColumnState& state = states_.data()[tile];
      Real blurs[5][kLanes + kAhead];
      for (int i = 0; i < (kStructure ? 5 : 2); ++i)
        blur_down(*planes[i], tile, top, end, state.blurs[i], blurs[i]);

      if (top == 0) state.total = empty_tally();
      Tally recent = top == 0 ? empty_tally() : state.recent;
      for (int y = std::max(top - kAhead, 0); y < end - kAhead; ++y) {
        const int i = y + kAhead - top;
        const Real structure =
            kStructure ? structure_error(blurs[0][i], blurs[1][i], blurs[2][i], blurs[3][i], blurs[4][i])
                       : 0.0F;
        recent = plus(recent, errors(reference.samples_.at(tile, y), samples_.at(tile, y), blurs[0][i],
                                     blurs[1][i], structure));
        if (y % kRowsPerTally == kRowsPerTally - 1) {
          state.total = plus(state.total, recent);
          recent = empty_tally();
        }
      }
      state.recent = recent;
    }
  }

  Size size_;
  bool with_structure_;
  TileRing samples_;
  TileRing mean_;  // this and the next two are blurred along the rows
  TileRing square_;
  TileRing cross_;
  VectorArray<ColumnState> states_;
};

}  // namespace lockstep::ssimulacra2::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
