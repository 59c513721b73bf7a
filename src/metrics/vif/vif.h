// Visual information fidelity in fixed point: how much of the reference's information a distorted picture
// keeps, at four scales.
#pragma once

#include <array>
#include <cstdint>
#include <memory>

#include "metrics/heat_map.h"
#include "metrics/measure.h"
#include "metrics/vif/constants.h"

namespace lockstep::vif {

// A pixel is flat if the reference's local variance is below the noise's, and textured otherwise.
struct ScaleSums {
  // Adds up the information in the reference, over the textured pixels.
  int64_t source;
  // Adds up the part of `source` that reaches the distorted picture.
  int64_t kept;
  int64_t flat_pixels;
  // Adds up the distorted picture's variance over the flat pixels.
  int64_t flat_variance;
};

struct Measure {
  struct Shared {
    int plane = 0;
    // The sums of lower scales stay zero.
    int first_scale = 0;
    bool operator==(const Shared&) const = default;
  };
  struct Variant {
    double gain_limit = 0;
    bool operator==(const Variant&) const = default;
  };
  using Sums = std::array<ScaleSums, kScales>;

  // Each level of the pyramid must be larger than its filter's radius.
  static constexpr int kMinSide = 16;

  static Reads reads(const Shared& shared) { return {.chroma = shared.plane > 0}; }
  static Sums plain(const Shared& shared, const Variant& variant, const Picture& reference,
                    const Picture& distorted);
  static std::unique_ptr<CpuKernel<Measure>> cpu(const Job<Measure>& job, simd::Target target);
  static std::unique_ptr<GpuProgram<Measure>> gpu(const Job<Measure>& job, gpu::Resources& resources);
};

// Runs the plain definition with separate sums for each cell of a frame. `plain` is the case of a single
// cell.
Grid<Measure::Sums> sums_by_cell(const Measure::Shared& shared, const Measure::Variant& variant,
                                 const Picture& reference, const Picture& distorted, CellCount cells);

// The local statistics of one pixel. All are below 2^30 + 2^17 in magnitude.
struct Moments {
  int32_t reference_variance;
  int32_t distorted_variance;
  int32_t covariance;
};

// The distorted picture's variance, split into an amplified reference and what that does not explain.
struct Channel {
  int32_t signal;
  // The noise includes kNoise, which models the eye.
  int32_t noise;
};

// The pixel must be textured, and its distorted variance and covariance must be positive.
Channel plain_channel(const Moments& moments, double gain_limit);

// Returns log2(value) in units of 1 / kLogUnit. The value must be at least 2^15.
int32_t plain_log(uint32_t value);

}  // namespace lockstep::vif
