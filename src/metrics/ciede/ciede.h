// The total CIEDE2000 difference of two pictures.
#pragma once

#include <cstdint>

#include "core/dialect.h"
#include "metrics/measure.h"
#include "metrics/sample_unit.h"

namespace lockstep {
namespace ciede {

#include "metrics/ciede/constants.kernel"

}  // namespace ciede

struct ColourDifferenceMeasure {
  using Shared = NoVariant;
  using Variant = NoVariant;
  struct Sums {
    // A colour difference of 1 adds kUnits.
    uint64_t units;
  };

  static Reads reads(const Shared& /*shared*/) { return {.chroma = true}; }
  static Sums plain(const Shared& shared, const Variant& variant, const Picture& reference,
                    const Picture& distorted);
  static std::unique_ptr<CpuKernel<ColourDifferenceMeasure>> cpu(const Job<ColourDifferenceMeasure>& job,
                                                                 simd::Target target);
  static std::unique_ptr<GpuProgram<ColourDifferenceMeasure>> gpu(const Job<ColourDifferenceMeasure>& job,
                                                                  gpu::Resources& resources);
};

}  // namespace lockstep
