// The sums of SSIMULACRA 2's error maps.
#pragma once

#include <span>
#include <vector>

#include "core/dialect.h"
#include "metrics/measure.h"

namespace lockstep {
namespace ssimulacra2 {

#include "metrics/ssimulacra2/constants.kernel"
#include "metrics/ssimulacra2/matrix.params"

struct Size {
  int width;
  int height;
};

// Of the levels that count: halves, rounded up, while both sides are at least kSmallestSide.
constexpr int kSmallestSide = 8;
std::vector<Size> level_sizes(const Format& format);

Matrix matrix_for(int choice, const Format& format);
std::span<const float> srgb_curve();

// The total of one sum per column, in the order that constants.kernel states.
double total_of_columns(std::span<const float> columns);

}  // namespace ssimulacra2

struct ErrorMapMeasure {
  struct Shared {
    int matrix = 0;
    bool operator==(const Shared&) const = default;
  };
  using Variant = NoVariant;
  struct Sums {
    double powers[ssimulacra2::kLevels][ssimulacra2::kChannels][ssimulacra2::kPowers];
  };

  static Reads reads(const Shared& /*shared*/) { return {.chroma = true}; }
  static Sums plain(const Shared& shared, const Variant& variant, const Picture& reference,
                    const Picture& distorted);
  static std::unique_ptr<CpuKernel<ErrorMapMeasure>> cpu(const Job<ErrorMapMeasure>& job,
                                                         simd::Target target);
  static std::unique_ptr<GpuProgram<ErrorMapMeasure>> gpu(const Job<ErrorMapMeasure>& job,
                                                          gpu::Resources& resources);
};

}  // namespace lockstep
