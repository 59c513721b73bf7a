// Visual information fidelity in floating point.
#pragma once

#include <array>
#include <memory>

#include "core/dialect.h"
#include "metrics/measure.h"
#include "metrics/prescale.h"
#include "metrics/sample_unit.h"
#include "metrics/vif/common.h"

namespace lockstep::float_vif {

#include "metrics/float_vif/constants.kernel"

using vif::Fraction;
using vif::kScales;

// Every path rounds the filters' products and sums in the same order, and adds the pixels up in the same
// order: each row from left to right, then the rows from top to bottom. On flat pictures that order is worth
// more than the tolerance.
struct Measure {
  struct Shared {
    // `width` and `height` are those of the first level. The picture is prescaled if its own size differs.
    int width = 0;
    int height = 0;
    Resampler resampler = Resampler::kNearest;
    float kernel_scale = 1;
    double noise_variance = 0;
    // The sums of lower scales stay zero.
    int first_scale = 0;

    bool prescales(const Format& format) const { return width != format.width || height != format.height; }
    bool operator==(const Shared&) const = default;
  };
  struct Variant {
    float gain_limit = 0;
    bool operator==(const Variant&) const = default;
  };
  using Sums = std::array<Fraction, kScales>;

  static Reads reads(const Shared& /*shared*/) { return {}; }
  static Sums plain(const Shared& shared, const Variant& variant, const Picture& reference,
                    const Picture& distorted);
  static std::unique_ptr<CpuKernel<Measure>> cpu(const Job<Measure>& job, simd::Target target);
  static std::unique_ptr<GpuProgram<Measure>> gpu(const Job<Measure>& job, gpu::Resources& resources);
};

}  // namespace lockstep::float_vif
