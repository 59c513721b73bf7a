// The visible error with Highway. A lane is one block: the reference in its low 16 bits, and the distorted
// picture in its high ones.
#include <cstdint>

#include "metrics/psnr_hvs/psnr_hvs.h"
#include "simd/padded_row.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "metrics/psnr_hvs/psnr_hvs_cpu.cc"
#include <hwy/foreach_target.h>
// The rest of Highway must follow foreach_target.h.
#include <hwy/highway.h>

#include "simd/transpose-inl.h"
#include "simd/vectors-inl.h"

#if LOCKSTEP_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace lockstep::psnr_hvs::HWY_NAMESPACE {
namespace {

using namespace lockstep::HWY_NAMESPACE;

// Up to this depth the transform's steps fit in 16 bits; beyond it only its results do.
constexpr int kNarrowDepth = 10;

using Blocks = V32[kCoefficients];

template <class V>
HWY_INLINE V halve(V values) {
  return ShiftRight<1>(Sub(values, BroadcastSignBit(values)));
}

HWY_INLINE V16 times(int factor, V16 values) { return MulFixedPoint15(values, Set(d16, factor)); }

HWY_INLINE V32 times(int factor, V32 values) {
  return ShiftRight<15>(Add(Mul(values, Set(d32, factor)), Set(d32, 16384)));
}

template <class Value>
struct Transform {
#include "metrics/psnr_hvs/transform.kernel"

  HWY_FLATTEN void apply(Blocks& blocks) {
    for (const int stride : {kSide, 1}) {
      for (int first = 0, gap = kSide / stride; first < kSide * gap; first += gap) {
        Line line;
        UNROLL
        for (int i = 0; i < kSide; ++i) line.at[i] = BitCast(DFromV<Value>(), blocks[first + i * stride]);
        line = transformed(line);
        UNROLL
        for (int i = 0; i < kSide; ++i) blocks[first + i * stride] = BitCast(d32, line.at[i]);
      }
    }
  }
};

HWY_INLINE V32 low_half(V32 pairs) { return And(pairs, Set(d32, 0xFFFF)); }
HWY_INLINE V32 high_half(V32 pairs) { return BitCast(d32, ShiftRight<16>(BitCast(du32, pairs))); }
HWY_INLINE V32 joined(V32 low, V32 high) { return Or(low_half(low), ShiftLeft<16>(high)); }

void transform_wide(Blocks& pairs) {
  Blocks got;
  for (int i = 0; i < kCoefficients; ++i) {
    got[i] = high_half(pairs[i]);
    pairs[i] = low_half(pairs[i]);
  }
  for (Blocks* side : {&pairs, &got}) Transform<V32>().apply(*side);
  for (int i = 0; i < kCoefficients; ++i) pairs[i] = joined(pairs[i], got[i]);
}

// Keeps the low or the high half of each lane, and zeroes the other.
HWY_INLINE V16 side_of(V32 pairs, int side) { return And(BitCast(d16, pairs), set_pair(side - 1, -side)); }

// Computes the plain definition's ratio of spreads from the quarters' exact sums.
VF evenness(const Blocks& samples, int side) {
  VF sums[4];
  VF within = Zero(df);
  UNROLL
  for (int quarter = 0; quarter < 4; ++quarter) {
    V32 both = Zero(d32);
    V32 squares = Zero(d32);
    UNROLL
    for (int i = 0; i < 16; ++i) {
      const V32 pairs = samples[(quarter / 2 * 4 + i / 4) * kSide + quarter % 2 * 4 + i % 4];
      both = Add(both, pairs);
      squares = mul_add_pairs(BitCast(d16, pairs), side_of(pairs, side), squares);
    }
    const V32 sum = side == 0 ? low_half(both) : high_half(both);
    within = Add(within, ConvertTo(df, Sub(ShiftLeft<4>(squares), Mul(sum, sum))));
    sums[quarter] = ConvertTo(df, sum);
  }
  VF whole = Mul(within, Set(df, 4));
  UNROLL
  for (int i = 0; i < 16; ++i) {
    const VF gap = Sub(sums[i / 4], sums[i % 4]);
    if (i / 4 < i % 4) whole = MulAdd(gap, gap, whole);
  }
  return Div(Mul(within, Set(df, kSpreadCorrection)), Max(whole, Set(df, 1)));
}

VF visible_error(Blocks& blocks, const Weights& weights, int depth) {
  const VF evennesses[2] = {evenness(blocks, 0), evenness(blocks, 1)};
  if (depth > kNarrowDepth) {
    transform_wide(blocks);
  } else {
    Transform<V16>().apply(blocks);
  }

  VF energies[2] = {Zero(df), Zero(df)};
  for (int i = 1; i < kCoefficients; ++i) {
    UNROLL
    for (int side = 0; side < 2; ++side) {
      const V32 square = WidenMulPairwiseAdd(d32, BitCast(d16, blocks[i]), side_of(blocks[i], side));
      energies[side] = MulAdd(ConvertTo(df, square), Set(df, weights[i].masking), energies[side]);
    }
  }
  const VF level =
      Mul(Sqrt(Max(Mul(energies[0], evennesses[0]), Mul(energies[1], evennesses[1]))), Set(df, 1.0F / 32));

  VF sum = Zero(df);
  for (int i = 0; i < kCoefficients; ++i) {
    const VF error = ConvertTo(df, Abs(WidenMulPairwiseAdd(d32, BitCast(d16, blocks[i]), set_pair(1, -1))));
    const VF unmasked = Max(NegMulAdd(level, Set(df, weights[i].inverse_masking), error), Zero(df));
    const VF weighted = Mul(unmasked, Set(df, weights[i].sensitivity));
    sum = MulAdd(weighted, weighted, sum);
  }
  return sum;
}

class Kernel final : public PairKernel<Measure> {
 public:
  explicit Kernel(const Job<Measure>& job)
      : plane_(job.shared.plane),
        width_(job.format.plane_width(plane_)),
        weights_(weights_of(plane_)),
        rows_(kSide, width_ + kStep * kLanes) {}

 private:
  Measure::Sums measure(const Picture& reference, const Picture& distorted) override {
    const Format& format = reference.format();
    const int across = blocks_along(width_);
    auto total = Zero(dd);
    for (int top = 0; top + kSide <= format.plane_height(plane_); top += kStep) {
      if (format.depth > 8) {
        join_rows<uint16_t>(reference.plane(plane_), distorted.plane(plane_), top);
      } else {
        join_rows<uint8_t>(reference.plane(plane_), distorted.plane(plane_), top);
      }
      for (int block = 0; block < across; block += kLanes) {
        Blocks blocks;
        load_blocks(block * kStep, blocks);
        const VF errors = IfThenElseZero(RebindMask(df, first_lanes(across - block)),
                                         visible_error(blocks, weights_, format.depth));
        total = Add(total, Add(PromoteLowerTo(dd, errors), PromoteUpperTo(dd, errors)));
      }
    }
    return {ReduceSum(dd, total)};
  }

  template <class Sample>
  void join_rows(const Plane& reference, const Plane& distorted, int top) const {
    for (int y = 0; y < kSide; ++y) {
      const auto* wanted = reference.row<const Sample>(top + y);
      const auto* got = distorted.row<const Sample>(top + y);
      int32_t* to = rows_.row(y);
      for (int x = 0, width = width_; x < width; x += kLanes)
        Store(Or(load_widened(wanted + x, width - x), ShiftLeft<16>(load_widened(got + x, width - x))), d32,
              to + x);
    }
  }

  void load_blocks(int left, Blocks& blocks) const {
    constexpr Half<decltype(d32)> kHalf;
    for (int first = 0; first < kCoefficients; first += kLanes) {
      const int second = first + kLanes / 2;
      const int32_t* lower = rows_.row(first / kSide) + left + first % kSide;
      const int32_t* upper = rows_.row(second / kSide) + left + second % kSide;
      V32 square[kLanes];
      UNROLL
      for (int i = 0; i < kLanes; ++i)
        square[i] = Combine(d32, LoadU(kHalf, upper + i * kStep), LoadU(kHalf, lower + i * kStep));
      transpose(square);
      UNROLL
      for (int i = 0; i < kLanes; ++i) blocks[first + i] = square[i];
    }
  }

  int plane_;
  int width_;
  const Weights& weights_;
  simd::PaddedRows<int32_t> rows_;
};

}  // namespace

std::unique_ptr<CpuKernel<Measure>> make_kernel(const Job<Measure>& job) {
  return std::make_unique<Kernel>(job);
}

}  // namespace lockstep::psnr_hvs::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace lockstep::psnr_hvs {

std::unique_ptr<CpuKernel<Measure>> Measure::cpu(const Job<Measure>& job, simd::Target target) {
  using Make = std::unique_ptr<CpuKernel<Measure>>(const Job<Measure>&);
  return LOCKSTEP_FOR_TARGET(Make, make_kernel, target)(job);
}

}  // namespace lockstep::psnr_hvs
#endif
