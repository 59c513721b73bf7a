// Butteraugli with Highway. Rows stream through both scales at once, so no whole plane is ever stored.
#include "metrics/butteraugli/butteraugli.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "metrics/butteraugli/butteraugli_cpu.cc"
#include <hwy/foreach_target.h>
// The rest of Highway must follow foreach_target.h.
#include <hwy/highway.h>

#include "metrics/butteraugli/scale-inl.h"

#if LOCKSTEP_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace lockstep::butteraugli::HWY_NAMESPACE {
namespace {

HWY_NOINLINE void to_cone_row(const ThreeRows rows, int width, float white) {
  for (int x = 0; x < width; x += kLanes) store_triple(to_cones(load_triple(rows, x), white), rows, x);
}

// `halved` is null if the frame is too small for a half scale.
HWY_NOINLINE void add_row(const float* full, const float* halved, int width, DistanceMapMeasure::Sums& sums) {
  VF greatest = Zero(df);
  Vec<decltype(dd)> powers[3]{Zero(dd), Zero(dd), Zero(dd)};
  for (int x = 0; x < width; x += kLanes) {
    Real found = load(full + x);
    if (halved != nullptr) {
      const VF halves = LoadU(df, halved + x / 2);
      found = of_both_scales(found, InterleaveWholeLower(df, halves, halves));
    }
    const VF distances = IfThenElseZero(RebindMask(df, first_lanes(width - x)), found.v);
    greatest = Max(greatest, distances);
    for (const auto distance : {PromoteLowerTo(dd, distances), PromoteUpperTo(dd, distances)}) {
      auto power = Mul(Mul(distance, distance), distance);
      UNROLL
      for (int i = 0; i < 3; ++i) {
        powers[i] = Add(powers[i], power);
        power = Mul(power, power);
      }
    }
  }
  sums.greatest = std::max<double>(sums.greatest, ReduceMax(df, greatest));
  for (int i = 0; i < 3; ++i) sums.powers[i] += ReduceSum(dd, powers[i]);
}

class DistanceMapKernel final : public CpuKernel<DistanceMapMeasure> {
 public:
  explicit DistanceMapKernel(const Job<DistanceMapMeasure>& job)
      : format_(job.format),
        matrix_(job.shared.coding.matrix(format_.depth)),
        curve_(job.shared.coding.curve()),
        white_(static_cast<float>(job.shared.white)),
        full_(format_.width, format_.height, job.others) {
    if (has_half_scale(format_))
      half_ = std::make_unique<Scale>((format_.width + 1) / 2, (format_.height + 1) / 2, job.others);
  }

  void run(const Picture& reference, std::span<const Picture> others,
           std::span<DistanceMapMeasure::Sums> sums) override {
    int summed = 0;
    for (int y = 0; y < format_.height; ++y) {
      const bool halves = half_ && (y % 2 == 1 || y == format_.height - 1);
      for (size_t i = 0; i <= others.size(); ++i) {
        load_linear_row(i == 0 ? reference : others[i - 1], y, matrix_, curve_, full_.cones(i, y));
        to_cone_row(full_.cones(i, y), format_.width, white_);
        if (halves)
          halve_rows(full_.cones(i, y - y % 2), full_.cones(i, y), format_.width, half_->cones(i, y / 2));
      }
      full_.take_row(y);
      if (halves) half_->take_row(y / 2);
      if (half_ && !halves) continue;
      for (; summed < full_.finished_rows() && (!half_ || summed / 2 < half_->finished_rows()); ++summed) {
        for (size_t i = 1; i <= others.size(); ++i)
          add_row(full_.map_row(i, summed), half_ ? half_->map_row(i, summed / 2) : nullptr, format_.width,
                  sums[i - 1]);
      }
    }
  }

 private:
  Format format_;
  colour::Matrix matrix_;
  const colour::Curve& curve_;
  float white_;
  Scale full_;
  std::unique_ptr<Scale> half_;
};

}  // namespace

std::unique_ptr<CpuKernel<DistanceMapMeasure>> make_kernel(const Job<DistanceMapMeasure>& job) {
  return std::make_unique<DistanceMapKernel>(job);
}

}  // namespace lockstep::butteraugli::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace lockstep {
namespace butteraugli {

using Make = std::unique_ptr<CpuKernel<DistanceMapMeasure>>(const Job<DistanceMapMeasure>&);
Make* maker_for(simd::Target target) { return LOCKSTEP_FOR_TARGET(Make, make_kernel, target); }

}  // namespace butteraugli

std::unique_ptr<CpuKernel<DistanceMapMeasure>> DistanceMapMeasure::cpu(const Job<DistanceMapMeasure>& job,
                                                                       simd::Target target) {
  return butteraugli::maker_for(target)(job);
}

}  // namespace lockstep
#endif
