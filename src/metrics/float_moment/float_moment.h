// The sums of both pictures' luma samples, and of their squares.
#pragma once

#include <array>
#include <cstdint>

#include "metrics/pair_measure.h"

namespace lockstep::float_moment {

struct Measure : LumaMeasure {
  struct Sums {
    // Both arrays hold the reference's sum and then the distorted picture's.
    std::array<uint64_t, 2> samples;
    std::array<uint64_t, 2> squares;
  };

  static Sums plain(const Shared& shared, const Variant& variant, const Picture& reference,
                    const Picture& distorted);
  static std::unique_ptr<CpuKernel<Measure>> cpu(const Job<Measure>& job, simd::Target target);
  static std::unique_ptr<GpuProgram<Measure>> gpu(const Job<Measure>& job, gpu::Resources& resources);
};

}  // namespace lockstep::float_moment
