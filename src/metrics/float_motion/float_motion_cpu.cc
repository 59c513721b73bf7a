// Float motion with Highway. Lanes run across columns, which keeps the order of every filter's additions.
#include <algorithm>
#include <array>
#include <cstdint>

#include "core/borders.h"
#include "metrics/float_motion/float_motion.h"
#include "simd/padded_row.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "metrics/float_motion/float_motion_cpu.cc"
#include <hwy/foreach_target.h>
// The rest of Highway must follow foreach_target.h.
#include <hwy/highway.h>

#include "simd/vectors-inl.h"

#if LOCKSTEP_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace lockstep::HWY_NAMESPACE {
namespace {

using float_motion::HalvingTap;

uint64_t distance_of_rows(const float* a, const float* b, int width) {
  auto low = Zero(du32);
  auto high = Zero(du32);
  for (int x = 0; x < width; x += kLanes) {
    const VF distance = Min(AbsDiff(Load(df, a + x), Load(df, b + x)), Set(df, float_motion::kMaxDistance));
    V32 units = ConvertInRangeTo(d32, Mul(distance, Set(df, float_motion::kDistanceUnits)));
    if (HWY_UNLIKELY(x + kLanes > width)) units = IfThenElseZero(first_lanes(width - x), units);
    low = Add(low, And(BitCast(du32, units), Set(du32, 0xFFFF)));
    high = Add(high, ShiftRight<16>(BitCast(du32, units)));
  }
  return ReduceSum(du32, low) + (uint64_t{ReduceSum(du32, high)} << 16);
}

// Smooths one plane row by row, and keeps the last two results.
class Smoother {
 public:
  explicit Smoother(const Job<FloatMotionMeasure>& job)
      : shared_(job.shared),
        width_(job.format.plane_width(shared_.plane)),
        height_(job.format.plane_height(shared_.plane)),
        depth_(job.format.depth),
        samples_(5, width_),
        columns_(1, width_),
        smoothed_(2, width_) {}

  // Rows must be asked for in order from 0.
  const float* advance(const Picture& picture, int y) {
    for (int next = y == 0 ? 0 : y + 2; next < std::min(y + 3, height_); ++next) {
      const Plane& plane = picture.plane(shared_.plane);
      if (depth_ > 8) {
        convert(plane.row<const uint16_t>(next), samples_.row(next % 5));
      } else {
        convert(plane.row<const uint8_t>(next), samples_.row(next % 5));
      }
    }
    std::array<const float*, 5> inputs{};
    for (int k = 0; k < 5; ++k) inputs[k] = samples_.row(mirror(y + k - 2, height_) % 5);
    float* columns = columns_.row(0);
    filter(inputs, columns);
    columns_.mirror_ends(columns, 2);
    filter({columns - 2, columns - 1, columns, columns + 1, columns + 2}, smoothed_.row(y % 2));
    return row(y);
  }

  const float* row(int y) const { return smoothed_.row(y % 2); }

 private:
  template <class Sample>
  void convert(const Sample* from, float* to) const {
    const VF scale = Set(df, sample_unit(depth_));
    for (int x = 0, width = width_; x < width; x += kLanes) {
      Store(MulSub(ConvertTo(df, load_widened(from + x, width - x)), scale, Set(df, 128)), df, to + x);
    }
  }

  void filter(const std::array<const float*, 5> inputs, float* to) const {
    VF taps[5];
    UNROLL
    for (int k = 0; k < 5; ++k) taps[k] = Set(df, shared_.taps[k]);
    for (int x = 0, width = width_; x < width; x += kLanes) {
      VF sum = Mul(taps[0], LoadU(df, inputs[0] + x));
      UNROLL
      for (int k = 1; k < 5; ++k) sum = Add(sum, Mul(taps[k], LoadU(df, inputs[k] + x)));
      Store(sum, df, to + x);
    }
  }

  FloatMotionMeasure::Shared shared_;
  int width_;
  int height_;
  int depth_;
  // Holds a ring of the five rows that the filter reads.
  simd::PaddedRows<float> samples_;
  simd::PaddedRows<float> columns_;
  simd::PaddedRows<float> smoothed_;
};

// Halves rows across, with the taps laid out for vectors.
class RowHalver {
 public:
  explicit RowHalver(const std::vector<HalvingTap>& taps)
      : width_(static_cast<int>(taps.size())), places_(2, width_), weights_(2, width_), halved_(2, width_) {
    for (int x = 0; x < width_; ++x) {
      places_.row(0)[x] = taps[x].first;
      places_.row(1)[x] = taps[x].second;
      weights_.row(0)[x] = taps[x].first_weight;
      weights_.row(1)[x] = taps[x].second_weight;
    }
  }

  uint64_t distance(const Smoother& a, const Smoother& b, const HalvingTap& down) {
    halve(a, down, halved_.row(0));
    halve(b, down, halved_.row(1));
    return distance_of_rows(halved_.row(0), halved_.row(1), width_);
  }

 private:
  void halve(const Smoother& plane, const HalvingTap& down, float* to) const {
    const std::array rows{plane.row(down.first), plane.row(down.second)};
    const std::array row_weights{down.first_weight, down.second_weight};
    for (int x = 0; x < width_; x += kLanes) {
      VF sum = Zero(df);
      UNROLL
      for (int corner = 0; corner < 4; ++corner) {
        const VF weight = Mul(Set(df, row_weights[corner / 2]), Load(df, weights_.row(corner % 2) + x));
        sum =
            Add(sum, Mul(weight, GatherIndex(df, rows[corner / 2], Load(d32, places_.row(corner % 2) + x))));
      }
      Store(sum, df, to + x);
    }
  }

  int width_;
  simd::PaddedRows<int32_t> places_;
  simd::PaddedRows<float> weights_;
  simd::PaddedRows<float> halved_;
};

class FloatMotionKernel final : public CpuKernel<FloatMotionMeasure> {
 public:
  explicit FloatMotionKernel(const Job<FloatMotionMeasure>& job)
      : width_(job.format.plane_width(job.shared.plane)),
        height_(job.format.plane_height(job.shared.plane)),
        before_(job),
        after_(job),
        halver_(float_motion::halving_taps(width_)) {
    if (job.shared.halved) down_ = float_motion::halving_taps(height_);
  }

  void run(const Picture& newer, std::span<const Picture> others,
           std::span<FloatMotionMeasure::Sums> sums) override {
    auto tap = down_.begin();
    for (int y = 0; y < height_; ++y) {
      sums[0].whole += distance_of_rows(before_.advance(others[0], y), after_.advance(newer, y), width_);
      for (; tap != down_.end() && tap->second == y; ++tap)
        sums[0].halved += halver_.distance(before_, after_, *tap);
    }
  }

 private:
  int width_;
  int height_;
  Smoother before_;
  Smoother after_;
  RowHalver halver_;
  std::vector<HalvingTap> down_;
};

}  // namespace

std::unique_ptr<CpuKernel<FloatMotionMeasure>> make_float_motion_kernel(const Job<FloatMotionMeasure>& job) {
  return std::make_unique<FloatMotionKernel>(job);
}

}  // namespace lockstep::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace lockstep {

std::unique_ptr<CpuKernel<FloatMotionMeasure>> FloatMotionMeasure::cpu(const Job<FloatMotionMeasure>& job,
                                                                       simd::Target target) {
  using Make = std::unique_ptr<CpuKernel<FloatMotionMeasure>>(const Job<FloatMotionMeasure>&);
  return LOCKSTEP_FOR_TARGET(Make, make_float_motion_kernel, target)(job);
}

}  // namespace lockstep
#endif
