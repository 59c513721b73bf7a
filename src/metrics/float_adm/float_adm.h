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
    float mask_share = kMaskShare;  // 0 bypasses masking
    bool operator==(const Variant&) const = default;
  };

  // Doubles, since high powers leave the range of a float.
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

  // The true sum, from a sum of cubes in this unit.
  double of_cubes(double sum) const;

  BandWeights<float> weights;
  int shift;  // a true magnitude is the computed one times 2^shift
};

// The first 12 bits of an exponent, whose product with a float's own exponent is exact.
float leading_part(float exponent);

}  // namespace lockstep::float_adm
