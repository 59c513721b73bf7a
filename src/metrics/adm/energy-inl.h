// Sums of cubes along a row.
#if defined(LOCKSTEP_ADM_ENERGY_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LOCKSTEP_ADM_ENERGY_INL_H
#undef LOCKSTEP_ADM_ENERGY_INL_H
#else
#define LOCKSTEP_ADM_ENERGY_INL_H
#endif

#include <array>
#include <span>
#include <vector>

#include "metrics/adm/adm.h"
#include "metrics/adm/lanes-inl.h"

#if LOCKSTEP_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace lockstep::adm::HWY_NAMESPACE {

using namespace lockstep::HWY_NAMESPACE;

#if HWY_ARCH_ARM
// For each subset of four lanes, this gives the 16 byte indices that move those lanes to the front.
inline constexpr auto kVisibleFirst = [] {
  std::array<uint8_t, 256> orders{};
  for (size_t lanes = 0; lanes < 16; ++lanes) {
    size_t place = 16 * lanes;
    for (uint8_t byte = 0; byte < 16; ++byte) {
      if ((lanes >> byte / 4 & 1) != 0) orders.at(place++) = byte;
    }
  }
  return orders;
}();
#endif

// The masked energies of a row. Most magnitudes are masked away, so the others are listed first, by band, and
// only they are cubed.
class MaskedRow {
 public:
  // Where each band's list ends so far.
  struct Ends {
    // `floor` is the vector of floors() for these positions.
    HWY_INLINE void list(int band, V32 masked, V32 floor) {
      const auto visible = Gt(masked, floor);
#if HWY_ARCH_ARM
      // One sum gives the number of lanes in its upper half, and in its lower half the offset of their order.
      const auto codes = Dup128VecFromValues(d32, 0x10010, 0x10020, 0x10040, 0x10080);
      const uint32_t code = ReduceSum(d32, IfThenElseZero(visible, codes));
      const auto order = LoadU(Repartition<uint8_t, decltype(d32)>(), kVisibleFirst.data() + (code & 0xFFFF));
      StoreU(BitCast(d32, TableLookupBytes(masked, order)), d32, of_band[band]);
      of_band[band] += code >> 16;
#else
      // CompressStore would be slow on Zen 4.
      StoreU(Compress(masked, visible), d32, of_band[band]);
      of_band[band] += CountTrue(d32, visible);
#endif
    }

    std::array<int32_t*, 3> of_band;
  };

  // Positions come in `phases` vectors at a time, and lane i of phase p has position phases * i + p.
  MaskedRow(const Axis& axis, int phases)
      : floors_(phases * divide_up(ringed_core(axis).size(), phases * kLanes)), lists_(3, axis.core.size()) {
    for (int x = 0; x < static_cast<int>(floors_.size()) * kLanes; ++x) {
      floors_[x / (phases * kLanes) * phases + x % phases].lanes[x / phases % kLanes] =
          x >= 1 && x <= axis.core.size() ? kLeastVisible - 1 : INT32_MAX;
    }
  }

  // Returns what a magnitude must exceed to count. Outside the core, no magnitude can.
  std::span<const Cell<int32_t>> floors() const { return floors_; }

  Ends start() const { return {lists_.bands()}; }

  template <int kScale>
  HWY_INLINE std::array<uint64_t, 3> energies(const Ends& ends, int width_bits) const {
    for (int32_t* end : ends.of_band) StoreU(Zero(d32), d32, end);
    return {
        sum_cubes<square_shift(kScale, 0)>(lists_[0], ends.of_band[0], cube_shift(kScale, 0, width_bits)),
        sum_cubes<square_shift(kScale, 1)>(lists_[1], ends.of_band[1], cube_shift(kScale, 1, width_bits)),
        sum_cubes<square_shift(kScale, 2)>(lists_[2], ends.of_band[2], cube_shift(kScale, 2, width_bits))};
  }

 private:
  template <int kSquareShift>
  static HWY_INLINE uint64_t sum_cubes(const int32_t* first, const int32_t* end, int shift) {
    // Only AVX-512 shifts signed 64-bit lanes, so each term is made positive, and that is taken back later.
    constexpr uint64_t kSignBit = uint64_t{1} << 63;
    const V64 bias = Set(du64, kSignBit + (uint64_t{1} << shift >> 1));
    V64 sum = Zero(du64);
    const int32_t* at = first;
    for (; at < end; at += kLanes) {
      const V32 visible = Load(d32, at);
      UNROLL
      for (int half = 0; half < 2; ++half) {
        const Factors value = half_of(visible, half);
        const V64 square =
            ShiftRight<kSquareShift>(Add(mul_signed(value, value), Set(du64, 1 << (kSquareShift - 1))));
        const V64 cube = Add(mul_signed(low_words(square), value), bias);
        sum = Add(sum, HWY_TARGET == HWY_SSE4 ? ShiftRightSame(cube, shift) : Shr(cube, Set(du64, shift)));
      }
    }
    return ReduceSum(du64, sum) - (at - first) * (kSignBit >> shift);
  }

  std::vector<Cell<int32_t>> floors_;
  Rows<int32_t> lists_;
};

// Returns the energy of one row of one band. `inside` has all ones in the core.
template <int kScale, class T>
HWY_NOINLINE uint64_t reference_energy(const T* row, std::span<const Cell<T>> inside,
                                       const SumShifts& shifts) {
  const V64 half = Set(du64, uint64_t{1} << shifts.reference_cube >> 1);
  const int shift = shifts.reference_cube;
  V64 sum = Zero(du64);
  for (const Cell<T>& mask : inside) {
    const auto magnitudes = And(Abs(LoadU(Tag<T>(), row)), mask.load());
    row += kCount<T>;
    UNROLL
    for (int odd = 0; odd < 2; ++odd) {
      if constexpr (kScale == 0) {
        const V32 value = unsigned_half(magnitudes, odd);
        const V32 square = HWY_ARCH_ARM ? Mul(value, value)
                                        : WidenMulPairwiseAdd(d32, BitCast(d16, value), BitCast(d16, value));
        sum = Add(sum, Add(mul_unsigned(half_of(square, 0), half_of(value, 0)),
                           mul_unsigned(half_of(square, 1), half_of(value, 1))));
      } else {
        const Factors value = half_of(magnitudes, odd);
        const V64 square =
            Add(ShiftRight<reference_square_shift(kScale)>(mul_unsigned(value, value)), Set(du64, 1));
        sum = Add(sum, ShiftRightSame(Add(mul_unsigned(low_words(square), value), half), shift));
      }
    }
  }
  return round_shift(ReduceSum(du64, sum), shifts.reference_row);
}

}  // namespace lockstep::adm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
