// The means of SSIMULACRA 2's error maps.
#pragma once

#include <array>
#include <span>

#include "core/dialect.h"
#include "metrics/colour/light.h"
#include "metrics/heat_map.h"
#include "metrics/measure.h"

namespace lockstep {
namespace ssimulacra2 {

#include "metrics/ssimulacra2/constants.kernel"

// A level is halved if both its sides are at least this, so the last one may be smaller.
constexpr int kSmallestSide = 8;
int count_levels(const Format& format);

inline double samples_at(const Format& format, int level) {
  return static_cast<double>(size_at(format.width, level)) * size_at(format.height, level);
}

// Adds up one strip's totals, in the order that constants.kernel states.
float strip_sum(std::array<float, kTotalsPerStrip> totals);

}  // namespace ssimulacra2

struct ErrorMapMeasure {
  struct Shared {
    colour::Coding coding;
    bool direct = false;
    bool operator==(const Shared&) const = default;
  };
  using Variant = NoVariant;
  struct Sums {
    // weight_row() gives the first index.
    double means[ssimulacra2::kChannels * ssimulacra2::kLevels][ssimulacra2::kPowers];
  };

  static Reads reads(const Shared& /*shared*/) { return {.chroma = true}; }
  static Sums plain(const Shared& shared, const Variant& variant, const Picture& reference,
                    const Picture& distorted);
  static std::unique_ptr<CpuKernel<ErrorMapMeasure>> cpu(const Job<ErrorMapMeasure>& job,
                                                         simd::Target target);
  static std::unique_ptr<GpuProgram<ErrorMapMeasure>> gpu(const Job<ErrorMapMeasure>& job,
                                                          gpu::Resources& resources);

  // Returns the means of each cell of the frame, for a heat map.
  static Grid<Sums> sums_by_cell(const Shared& shared, const HeatMap::Request& request);
};

}  // namespace lockstep
