// The greatest value and the sums of three powers of Butteraugli's map of distances.
#pragma once

#include <span>
#include <vector>

#include "core/dialect.h"
#include "metrics/blur/taps.h"
#include "metrics/colour/light.h"
#include "metrics/heat_map.h"
#include "metrics/measure.h"

namespace lockstep {
namespace butteraugli {

#include "metrics/butteraugli/constants.kernel"

inline constexpr auto kSurroundTaps = blur::taps_of<kSurroundRadius>(surround_tap);
inline constexpr auto kLowTaps = blur::taps_of<kLowRadius>(low_tap);
inline constexpr auto kMiddleTaps = blur::taps_of<kMiddleRadius>(middle_tap);
inline constexpr auto kFineTaps = blur::taps_of<kFineRadius>(fine_tap);
inline constexpr auto kTextureTaps = blur::taps_of<kTextureRadius>(texture_tap);
inline constexpr std::array<std::span<const float>, kSteps> kStepTaps{kLowTaps, kMiddleTaps, kFineTaps,
                                                                      kTextureTaps};

// Returns, for each position in a line, one over the sum of the taps that fall inside the line. The result is
// padded with zeros to a multiple of 32.
std::vector<float> border_gains(std::span<const float> taps, int size);

inline bool has_half_scale(const Format& format) { return format.width >= 15 && format.height >= 15; }

}  // namespace butteraugli

struct DistanceMapMeasure {
  struct Shared {
    colour::Coding coding;
    // White has this luminance in cd/m2.
    double white = 0;
    bool operator==(const Shared&) const = default;
  };
  using Variant = NoVariant;
  struct Sums {
    double greatest;
    // These are the sums of the distances' 3rd, 6th and 12th powers.
    double powers[3];
  };

  static Reads reads(const Shared& /*shared*/) { return {.chroma = true}; }
  static Sums plain(const Shared& shared, const Variant& variant, const Picture& reference,
                    const Picture& distorted);
  static std::unique_ptr<CpuKernel<DistanceMapMeasure>> cpu(const Job<DistanceMapMeasure>& job,
                                                            simd::Target target);
  static std::unique_ptr<GpuProgram<DistanceMapMeasure>> gpu(const Job<DistanceMapMeasure>& job,
                                                             gpu::Resources& resources);

  // Draws the greatest distance in each cell.
  static Grid<float> heat_map(const Shared& shared, const HeatMap::Request& request);
};

}  // namespace lockstep
