// The energies of the smoothed reference around mid-grey, and of its difference from the smoothed distorted
// picture. Both filters are exact in integers.
#pragma once

#include <cstdint>

#include "metrics/pair_measure.h"

namespace lockstep::float_ansnr {
#include "metrics/float_ansnr/weights.kernel"

// A sum that needs more than 64 bits.
struct Energy {
  // The low part is kept below 2^32.
  uint64_t low;
  uint64_t high;

  // Adds more_low + 2^32 * more_high.
  void add(uint64_t more_low, uint64_t more_high = 0) {
    low += more_low;
    high += more_high + (low >> 32);
    low &= UINT32_MAX;
  }

  double value() const { return static_cast<double>(high) * 0x1p32 + static_cast<double>(low); }
};

struct Measure : LumaMeasure {
  struct Sums {
    // The signal's samples are scaled by kReferenceGain.
    Energy signal;
    // The noise's samples are scaled by both kReferenceGain and kDistortedGain.
    Energy noise;
  };

  static Sums plain(const Shared& shared, const Variant& variant, const Picture& reference,
                    const Picture& distorted);
  static std::unique_ptr<CpuKernel<Measure>> cpu(const Job<Measure>& job, simd::Target target);
  static std::unique_ptr<GpuProgram<Measure>> gpu(const Job<Measure>& job, gpu::Resources& resources);
};

}  // namespace lockstep::float_ansnr
