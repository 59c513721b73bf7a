// Sums of cubes along a row.
#if defined(LOCKSTEP_ADM_ENERGY_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LOCKSTEP_ADM_ENERGY_INL_H
#undef LOCKSTEP_ADM_ENERGY_INL_H
#else
#define LOCKSTEP_ADM_ENERGY_INL_H
#endif

#include <span>

#include "metrics/adm/adm.h"
#include "metrics/adm/lanes-inl.h"

#if LOCKSTEP_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace lockstep::adm::HWY_NAMESPACE {

using namespace lockstep::HWY_NAMESPACE;

// One band's masked energy along a row.
template <int kSquareShift>
class CubeSum {
 public:
  HWY_INLINE explicit CubeSum(int cube_shift)
      : shift_(cube_shift), bias_(Set(du64, kSignBit + (uint64_t{1} << cube_shift >> 1))), sum_(Zero(du64)) {}

  HWY_INLINE void add(V32 visible) {
    UNROLL
    for (int odd = 0; odd < 2; ++odd) {
      const V32 value = odd != 0 ? odd_lanes(visible) : visible;
      const V64 square =
          ShiftRight<kSquareShift>(Add(mul_signed(value, value), Set(du64, 1 << (kSquareShift - 1))));
      const V64 cube = Add(mul_signed(BitCast(d32, square), value), bias_);
      sum_ = Add(sum_, HWY_TARGET == HWY_SSE4 ? ShiftRightSame(cube, shift_) : Shr(cube, Set(du64, shift_)));
    }
    ++vectors_;
  }

  HWY_INLINE uint64_t total() const {
    return ReduceSum(du64, sum_) - vectors_ * kLanes * (kSignBit >> shift_);
  }

 private:
  // Only AVX-512 shifts signed 64-bit lanes, so each term is made positive, and total() takes that back.
  static constexpr uint64_t kSignBit = uint64_t{1} << 63;

  int shift_;
  uint64_t vectors_ = 0;
  V64 bias_;
  V64 sum_;
};

// Of one band's row. `inside` has all ones in the core.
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
        const V32 square = WidenMulPairwiseAdd(d32, BitCast(d16, value), BitCast(d16, value));
        sum = Add(sum, Add(mul_unsigned(square, value), mul_unsigned(odd_lanes(square), odd_lanes(value))));
      } else {
        const V32 value = odd != 0 ? odd_lanes(magnitudes) : magnitudes;
        const V64 square =
            Add(ShiftRight<reference_square_shift(kScale)>(mul_unsigned(value, value)), Set(du64, 1));
        sum = Add(sum, ShiftRightSame(Add(mul_unsigned(BitCast(d32, square), value), half), shift));
      }
    }
  }
  return round_shift(ReduceSum(du64, sum), shifts.reference_row);
}

}  // namespace lockstep::adm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
