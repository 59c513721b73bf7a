// The two energies with Highway. Each row is filtered down the columns, once for each distance across.
#include <array>
#include <cstdint>

#include "core/borders.h"
#include "metrics/float_ansnr/float_ansnr.h"
#include "simd/padded_row.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "metrics/float_ansnr/float_ansnr_cpu.cc"
#include <hwy/foreach_target.h>
// The rest of Highway must follow foreach_target.h.
#include <hwy/highway.h>

#include "simd/vectors-inl.h"

#if LOCKSTEP_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace lockstep::float_ansnr::HWY_NAMESPACE {
namespace {

using namespace lockstep::HWY_NAMESPACE;

HWY_INLINE V32 times(int factor, V32 values) { return Mul(values, Set(d32, factor)); }

class RowEnergy {
 public:
  HWY_INLINE RowEnergy() : wrapped_(Zero(du64)), high_(Zero(du64)) {}

  HWY_INLINE void add(V32 values) {
    const V64 squares = BitCast(du64, Add(MulEven(values, values), MulOdd(values, values)));
    wrapped_ = Add(wrapped_, squares);
    high_ = Add(high_, ShiftRight<32>(squares));
  }

  // The low halves' sum is small, so it survives in a total that has wrapped.
  HWY_INLINE void add_to(Energy& energy) const {
    const uint64_t high = ReduceSum(du64, high_);
    energy.add(ReduceSum(du64, wrapped_) - (high << 32), high);
  }

 private:
  V64 wrapped_;
  V64 high_;
};

class Kernel final : public PairKernel<Measure> {
 public:
  explicit Kernel(const Format& format) : format_(format), columns_(kRows, format.width) {}

 private:
  // The scratch rows are the distorted picture's for the distances 0 to 2, and then the reference's.
  static constexpr int kReferenceRow = 3;
  static constexpr int kRows = 4;

  Measure::Sums measure(const Picture& reference, const Picture& distorted) override {
    Measure::Sums sums{};
    for (int y = 0; y < format_.height; ++y) {
      if (format_.depth > 8) {
        filter_down<uint16_t>(reference.plane(0), distorted.plane(0), y);
      } else {
        filter_down<uint8_t>(reference.plane(0), distorted.plane(0), y);
      }
      for (int index = 0; index < kRows; ++index) {
        int32_t* row = columns_.row(index);
        for (const int x : {-2, -1, format_.width, format_.width + 1}) row[x] = row[fold(x, format_.width)];
      }
      add_row(sums);
    }
    return sums;
  }

  template <class Sample>
  void filter_down(const Plane& reference, const Plane& distorted, int y) const {
    const auto rows_of = [&](const Plane& plane) {
      std::array<const Sample*, 5> rows{};
      for (int k = 0; k < 5; ++k) rows[k] = plane.row<const Sample>(fold(y + k - 2, format_.height));
      return rows;
    };
    const auto wanted = rows_of(reference);
    const auto got = rows_of(distorted);
    const std::array to{columns_.row(0), columns_.row(1), columns_.row(2), columns_.row(kReferenceRow)};
    for (int x = 0, width = format_.width; x < width; x += kLanes) {
      const auto at = [&](const Sample* row) HWY_ATTR { return load_widened(row + x, width - x); };
      const V32 centre = at(got[2]);
      const V32 near = Add(at(got[1]), at(got[3]));
      const V32 far = Add(at(got[0]), at(got[4]));
      UNROLL
      for (int across = 0; across < kReferenceRow; ++across) {
        Store(Add(Add(times(distorted_weight(across, 0), centre), times(distorted_weight(across, 1), near)),
                  times(distorted_weight(across, 2), far)),
              d32, to[across] + x);
      }
      Store(Add(Add(at(wanted[1]), at(wanted[3])), ShiftLeft<1>(at(wanted[2]))), d32, to[kReferenceRow] + x);
    }
  }

  void add_row(Measure::Sums& sums) const {
    const V32 grey = Set(d32, kReferenceGain << (format_.depth - 1));
    RowEnergy signals;
    RowEnergy noises;
    for (int x = 0, width = format_.width; x < width; x += kLanes) {
      const auto centre = [&](int row) HWY_ATTR { return Load(d32, columns_.row(row) + x); };
      const auto sides = [&](int row, int distance) HWY_ATTR {
        return Add(LoadU(d32, columns_.row(row) + x - distance),
                   LoadU(d32, columns_.row(row) + x + distance));
      };
      const V32 wanted = Add(ShiftLeft<1>(centre(kReferenceRow)), sides(kReferenceRow, 1));
      const V32 got = Add(centre(0), Add(sides(1, 1), sides(2, 2)));
      V32 signal = Sub(wanted, grey);
      V32 noise = Sub(times(kDistortedGain, wanted), times(kReferenceGain, got));
      if (HWY_UNLIKELY(x + kLanes > width)) {
        signal = IfThenElseZero(first_lanes(width - x), signal);
        noise = IfThenElseZero(first_lanes(width - x), noise);
      }
      signals.add(signal);
      noises.add(noise);
    }
    signals.add_to(sums.signal);
    noises.add_to(sums.noise);
  }

  Format format_;
  simd::PaddedRows<int32_t> columns_;
};

}  // namespace

std::unique_ptr<CpuKernel<Measure>> make_kernel(const Job<Measure>& job) {
  return std::make_unique<Kernel>(job.format);
}

}  // namespace lockstep::float_ansnr::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace lockstep::float_ansnr {

std::unique_ptr<CpuKernel<Measure>> Measure::cpu(const Job<Measure>& job, simd::Target target) {
  using Make = std::unique_ptr<CpuKernel<Measure>>(const Job<Measure>&);
  return LOCKSTEP_FOR_TARGET(Make, make_kernel, target)(job);
}

}  // namespace lockstep::float_ansnr
#endif
