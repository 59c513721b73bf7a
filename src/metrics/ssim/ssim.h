// SSIM of luma at its own size and depth, from exact local sums.
#pragma once

#include "metrics/pair_measure.h"

namespace lockstep::ssim {
#include "metrics/ssim/constants.kernel"

// For a window of weight 1.
inline double bias(int percent, int depth) {
  const double root = percent / 100.0 * ((1 << depth) - 1);
  return root * root;
}

struct Measure : LumaMeasure {
  struct Sums {
    double loss;  // one minus each sample's SSIM, times its window's weight
  };

  static Sums plain(const Shared& shared, const Variant& variant, const Picture& reference,
                    const Picture& distorted);
  static std::unique_ptr<CpuKernel<Measure>> cpu(const Job<Measure>& job, simd::Target target);
  static std::unique_ptr<GpuProgram<Measure>> gpu(const Job<Measure>& job, gpu::Resources& resources);
};

}  // namespace lockstep::ssim
