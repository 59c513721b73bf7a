// The squared error of one plane.
#pragma once

#include <cstdint>

#include "metrics/pair_measure.h"

namespace lockstep {

struct SquaredErrorMeasure : PlaneMeasure {
  struct Sums {
    // The sum stays below 2^60.
    uint64_t squared_error;
  };

  static Sums plain(const Shared& shared, const Variant& variant, const Picture& reference,
                    const Picture& distorted);
  static std::unique_ptr<CpuKernel<SquaredErrorMeasure>> cpu(const Job<SquaredErrorMeasure>& job,
                                                             simd::Target target);
  static std::unique_ptr<GpuProgram<SquaredErrorMeasure>> gpu(const Job<SquaredErrorMeasure>& job,
                                                              gpu::Resources& resources);
};

}  // namespace lockstep
