// Integer motion: how much the reference's luma changes between two frames, after smoothing.
#pragma once

#include <cstdint>

#include "core/dialect.h"
#include "metrics/measure.h"

namespace lockstep {

struct MotionMeasure {
  struct Shared {
    int lag = 1;
    bool operator==(const Shared&) const = default;
  };
  using Variant = NoVariant;
  struct Sums {
    // The unit is 1/256 of an 8-bit step.
    uint64_t absolute_differences;
  };

  static Reads reads(const Shared& shared) { return {.lag = shared.lag}; }
  static Sums plain(const Shared&, const Variant&, const Picture& newer, const Picture& older);
  static std::unique_ptr<CpuKernel<MotionMeasure>> cpu(const Job<MotionMeasure>& job, simd::Target target);
  static std::unique_ptr<GpuProgram<MotionMeasure>> gpu(const Job<MotionMeasure>& job,
                                                        gpu::Resources& resources);
};

namespace motion {
#include "metrics/motion/motion_taps.kernel"
}  // namespace motion

}  // namespace lockstep
