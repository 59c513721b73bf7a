// From a shrunk plane to its blocks' energies and determinants.
#if defined(LOCKSTEP_SPEED_BLOCKS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LOCKSTEP_SPEED_BLOCKS_INL_H
#undef LOCKSTEP_SPEED_BLOCKS_INL_H
#else
#define LOCKSTEP_SPEED_BLOCKS_INL_H
#endif

#include <algorithm>
#include <array>

#include "metrics/speed/model.h"
#include "simd/padded_row.h"
#include "simd/vectors-inl.h"

#if LOCKSTEP_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace lockstep::speed::HWY_NAMESPACE {

using namespace lockstep::HWY_NAMESPACE;

class Fitter {
 public:
  Fitter(const Geometry& geometry, float noise_variance)
      : geometry_(geometry),
        noise_variance_(noise_variance),
        columns_(1, geometry.shrunk_width),
        residual_(geometry.height, geometry.width),
        whole_(geometry.height + kEdge + 1, geometry.width),
        column_sums_(kPatchSide, geometry.width),
        by_place_(kPatch, geometry.blocks()) {
    std::fill_n(ones(), geometry.width, 1);
  }

  void fit(const simd::PaddedRows<float>& shrunk, BlockFit* blocks) {
    const int scaling = scaling_exponent(find_residual(shrunk), geometry_.bits());
    make_whole(scaling);
    WindowSums sums;
    const ptrdiff_t pitch = whole_.row(1) - whole_.row(0);
    for (int step = 0; step < kSteps; ++step) {
      sum_windows(whole_.row(step_down(step)) + step_across(step), pitch, &sums[step * kPatch]);
    }
    sum_windows(ones(), 0, &sums[kSteps * kPatch]);
    const PlaneModel model(sums, geometry_.patches(), scaling);
    if (model.degenerate) {
      std::fill_n(blocks, geometry_.blocks(), BlockFit{});
    } else {
      write_blocks(model, blocks);
    }
  }

 private:
  using D64 = Repartition<int64_t, decltype(d32)>;
  static constexpr int kEdge = kPatchSide - 1;

  int64_t* ones() const { return whole_.row(geometry_.height + kEdge); }

  // Fills `residual_`, with zeros after each row, and returns its peak magnitude.
  float find_residual(const simd::PaddedRows<float>& shrunk) {
    const std::span<const float> taps = geometry_.narrow_taps;
    const int radius = static_cast<int>(taps.size() / 2);
    float* columns = columns_.row(0);
    std::array<const float*, 9> terms;
    const auto weighted_sum = [&](int x) HWY_ATTR {
      VF sum = Zero(df);
      for (size_t k = 0; k < taps.size(); ++k) sum = Add(sum, Mul(Set(df, taps[k]), LoadU(df, terms[k] + x)));
      return sum;
    };
    VF peak = Zero(df);
    for (int y = 0; y < geometry_.height; ++y) {
      for (int k = 0; k <= 2 * radius; ++k)
        terms[k] = shrunk.row(mirror(y - radius + k, geometry_.shrunk_height));
      for (int x = 0; x < geometry_.shrunk_width; x += kLanes) Store(weighted_sum(x), df, columns + x);
      columns_.mirror_ends(columns, radius);
      for (int k = 0; k <= 2 * radius; ++k) terms[k] = columns - radius + k;
      for (int x = 0; x < geometry_.width; x += kLanes) {
        const VF residual = IfThenElseZero(RebindMask(df, first_lanes(geometry_.width - x)),
                                           Sub(Load(df, shrunk.row(y) + x), weighted_sum(x)));
        Store(residual, df, residual_.row(y) + x);
        peak = Max(peak, Abs(residual));
      }
    }
    return ReduceMax(df, peak);
  }

  void make_whole(int scaling) {
    for (int y = 0; y < geometry_.height; ++y) {
      for (int x = 0; x < geometry_.width; x += kLanes) {
        const V32 whole =
            ConvertTo(d32, Floor(Mul(Load(df, residual_.row(y) + x), Set(df, power_of_two(scaling)))));
        Store(PromoteLowerTo(D64(), whole), D64(), whole_.row(y) + x);
        Store(PromoteUpperTo(D64(), whole), D64(), whole_.row(y) + x + kLanes / 2);
      }
    }
  }

  // The 25 windows of one plane of products differ only at their edges, so each sum is derived from its
  // neighbour's.
  void sum_windows(const int64_t* partners, ptrdiff_t partner_pitch, int64_t* sums) {
    const int width = geometry_.width;
    const int rows = geometry_.height - kEdge;
    const int64_t* own = whole_.row(0);
    const ptrdiff_t pitch = whole_.row(1) - own;
    Vec<D64> totals[kPatchSide] = {Zero(D64()), Zero(D64()), Zero(D64()), Zero(D64()), Zero(D64())};
    for (int x = 0; x < width; x += kLanes / 2) {
      const auto product = [&](int y) HWY_ATTR {
        return MulEven(BitCast(d32, Load(D64(), own + y * pitch + x)),
                       BitCast(d32, LoadU(D64(), partners + y * partner_pitch + x)));
      };
      auto sum = Zero(D64());
      for (int y = 0; y < rows; ++y) sum = Add(sum, product(y));
      UNROLL
      for (int top = 0; top < kPatchSide; ++top) {
        if (top > 0) sum = Add(Sub(sum, product(top - 1)), product(rows + top - 1));
        Store(sum, D64(), column_sums_.row(top) + x);
        totals[top] = Add(totals[top], sum);
      }
    }
    UNROLL
    for (int top = 0; top < kPatchSide; ++top) {
      const int64_t* left = column_sums_.row(top);
      const int64_t* right = left + width - kEdge;
      int64_t* window = sums + top * kPatchSide;
      window[0] = ReduceSum(D64(), totals[top]) - right[0] - right[1] - right[2] - right[3];
      for (int i = 0; i < kEdge; ++i) window[i + 1] = window[i] - left[i] + right[i];
    }
  }

  // Each lane takes one block.
  void write_blocks(const PlaneModel& model, BlockFit* blocks) {
    for (int place = 0; place < kPatch; ++place) {
      float* to = by_place_.row(place);
      for (int y = place / kPatchSide; y < geometry_.height; y += kPatchSide) {
        const float* row = residual_.row(y);
        for (int x = place % kPatchSide; x < geometry_.width; x += kPatchSide) *to++ = row[x];
      }
    }
    const int count = geometry_.blocks();
    for (int first = 0; first < count; first += kLanes) {
      const VF energy = energies_of(first, model);
      alignas(64) float energies[kLanes];
      alignas(64) float fractions[kLanes];
      alignas(64) int exponents[kLanes];
      Store(energy, df, energies);
      store_determinants(model.tridiagonal, energy, fractions, exponents);
      for (int i = 0; i < std::min(kLanes, count - first); ++i) {
        blocks[first + i] = {energies[i], {fractions[i], exponents[i]}};
      }
    }
  }

  VF energies_of(int first, const PlaneModel& model) const {
    VF solved[kPatch];
    VF sum = Zero(df);
    for (int i = 0; i < kPatch; ++i) {
      VF rest = Load(df, by_place_.row(i) + first);
      for (int k = 0; k < i; ++k) rest = Sub(rest, Mul(Set(df, model.eliminated[k][i]), solved[k]));
      solved[i] = Mul(rest, Set(df, model.inverse_pivots[i]));
      sum = Add(sum, Mul(solved[i], rest));
    }
    return Mul(sum, Set(df, kPerPlace));
  }

  // Computes determinant_of on vectors, for a positive shift.
  void store_determinants(const Tridiagonal& matrix, VF gain, float* fractions, int* exponents) const {
    const VF shift = Set(df, noise_variance_);
    VF latest = Set(df, 1);
    VF before = Zero(df);
    V32 exponent = Zero(d32);
    for (int i = 0; i < kPatch; ++i) {
      const VF next = Max(Sub(Mul(Add(Mul(gain, Set(df, matrix.diagonal[i])), shift), latest),
                              Mul(Mul(Mul(gain, gain), Set(df, matrix.squares_before[i])), before)),
                          Mul(shift, latest));
      const V32 scale = Sub(ShiftRight<23>(BitCast(d32, next)), Set(d32, 127));
      const VF inverse = BitCast(df, ShiftLeft<23>(Sub(Set(d32, 127), scale)));
      before = Mul(latest, inverse);
      latest = Mul(next, inverse);
      exponent = Add(exponent, scale);
    }
    Store(latest, df, fractions);
    Store(exponent, d32, exponents);
  }

  Geometry geometry_;
  float noise_variance_;
  // Holds one row after the vertical pass.
  simd::PaddedRows<float> columns_;
  simd::PaddedRows<float> residual_;
  // Holds the residual as integers, then rows of zeros, then a row of ones.
  simd::PaddedRows<int64_t> whole_;
  // There is one row of sums for each top row that a window can have.
  simd::PaddedRows<int64_t> column_sums_;
  // Holds the blocks' samples, with one row for each place in a block.
  simd::PaddedRows<float> by_place_;
};

}  // namespace lockstep::speed::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
