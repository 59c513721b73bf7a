// The visible error of one plane: differences of DCT coefficients, less what each block's texture masks,
// weighted by the eye's sensitivity.
#pragma once

#include <array>

#include "metrics/pair_measure.h"

namespace lockstep::psnr_hvs {
#include "metrics/psnr_hvs/blocks.kernel"

// The weights of one DCT coefficient. The DC neither masks nor is masked, so both its masking weights are
// zero.
struct alignas(16) Weight {
  float sensitivity;
  float masking;
  float inverse_masking;
};
using Weights = std::array<Weight, kCoefficients>;

const Weights& weights_of(int plane);

struct Measure : PlaneMeasure {
  struct Sums {
    double error;
  };

  static Sums plain(const Shared& shared, const Variant& variant, const Picture& reference,
                    const Picture& distorted);
  static std::unique_ptr<CpuKernel<Measure>> cpu(const Job<Measure>& job, simd::Target target);
  static std::unique_ptr<GpuProgram<Measure>> gpu(const Job<Measure>& job, gpu::Resources& resources);
};

}  // namespace lockstep::psnr_hvs
