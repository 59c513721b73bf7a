// The squared error of one plane.
#pragma once

#include <cstdint>

#include "metrics/measure.h"

namespace lockstep {

struct SquaredErrorMeasure {
  struct Shared {
    int plane = 0;
    bool operator==(const Shared&) const = default;
  };
  using Variant = NoVariant;
  struct Sums {
    uint64_t squared_error;  // below 2^60
  };

  static Reads reads(const Shared& shared) { return {.chroma = shared.plane > 0}; }
  static Sums plain(const Shared& shared, const Variant& variant, const Picture& reference,
                    const Picture& distorted);
  static std::unique_ptr<CpuKernel<SquaredErrorMeasure>> cpu(const Job<SquaredErrorMeasure>& job,
                                                             simd::Target target);
  static std::unique_ptr<GpuProgram<SquaredErrorMeasure>> gpu(const Job<SquaredErrorMeasure>& job,
                                                              gpu::Resources& resources);
};

}  // namespace lockstep
