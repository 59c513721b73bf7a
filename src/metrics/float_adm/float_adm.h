// ADM in floating point, with any exponent for pooling.
#pragma once

#include <array>
#include <memory>

#include "core/dialect.h"
#include "metrics/adm/geometry.h"
#include "metrics/adm/scores.h"
#include "metrics/adm/weights.h"
#include "metrics/measure.h"

namespace lockstep::float_adm {

using adm::BandWeights;
using adm::Energies;
using adm::Geometry;
using adm::kScales;
using adm::Scale;

#include "metrics/float_adm/constants.kernel"

struct Measure {
  struct Shared {
    int first_scale = 0;
    float exponent = 3;
    adm::Weights<float> weights{};

    bool cubes() const { return exponent == 3; }
    bool operator==(const Shared&) const = default;
  };

  struct Variant {
    float gain_limit = 100;
    // A share of 0 bypasses masking.
    float mask_share = kMaskShare;
    bool operator==(const Variant&) const = default;
  };

  // The sums are doubles, since high powers leave the range of a float.
  using Sums = std::array<Energies<double>, kScales>;

  static Reads reads(const Shared& /*shared*/) { return {}; }
  static Sums plain(const Shared& shared, const Variant& variant, const Picture& reference,
                    const Picture& other);
  static std::unique_ptr<CpuKernel<Measure>> cpu(const Job<Measure>& job, simd::Target target);
  static std::unique_ptr<GpuProgram<Measure>> gpu(const Job<Measure>& job, gpu::Resources& resources);
};

// The unit in which one scale is computed. Samples keep their depth, and the weights move by a power of two,
// which changes no rounding, to where no cube that matters can overflow or be flushed to zero.
struct Scaling {
  Scaling(const Measure::Shared& shared, int scale, int depth);

  // Converts a sum of cubes in this unit to the true sum.
  double of_cubes(double sum) const;

  BandWeights<float> weights;
  // A true magnitude is the computed one times 2^shift.
  int shift;
};

// Keeps the first 12 bits of an exponent, so that its product with a float's own exponent is exact.
float leading_part(float exponent);

}  // namespace lockstep::float_adm
