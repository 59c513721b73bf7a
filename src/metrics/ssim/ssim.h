// SSIM of luma at its own size and depth, from exact local sums.
#pragma once

#include "metrics/pair_measure.h"

namespace lockstep::ssim {
#include "metrics/ssim/constants.kernel"

// Returns SSIM's stabilising constant, C1 or C2, for a window whose weights add up to 1.
inline double bias(int percent, int depth) {
  const double root = percent / 100.0 * ((1 << depth) - 1);
  return root * root;
}

struct Measure : LumaMeasure {
  struct Sums {
    // Adds up one minus each sample's SSIM, times the weight of the sample's window.
    double loss;
  };

  static Sums plain(const Shared& shared, const Variant& variant, const Picture& reference,
                    const Picture& distorted);
  static std::unique_ptr<CpuKernel<Measure>> cpu(const Job<Measure>& job, simd::Target target);
  static std::unique_ptr<GpuProgram<Measure>> gpu(const Job<Measure>& job, gpu::Resources& resources);
};

}  // namespace lockstep::ssim
