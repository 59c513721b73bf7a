// Float motion: the mean distance between one plane of two reference frames, each smoothed on its own.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "core/dialect.h"
#include "metrics/measure.h"
#include "metrics/sample_unit.h"

namespace lockstep {

namespace float_motion {
#include "metrics/float_motion/distance.kernel"

// Returns the taps that shrink a row or column bilinearly to half its size, rounded up.
std::vector<HalvingTap> halving_taps(int size);
}  // namespace float_motion

struct FloatMotionMeasure {
  struct Shared {
    int plane = 0;
    std::array<float, 5> taps{};
    // If this is set, the smoothed planes are also measured at half their size.
    bool halved = false;
    bool operator==(const Shared&) const = default;
  };
  using Variant = NoVariant;
  struct Sums {
    uint64_t whole;
    uint64_t halved;
  };

  static Reads reads(const Shared& shared) { return {.chroma = shared.plane > 0, .lag = 1}; }
  static Sums plain(const Shared& shared, const Variant& variant, const Picture& newer, const Picture& older);
  static std::unique_ptr<CpuKernel<FloatMotionMeasure>> cpu(const Job<FloatMotionMeasure>& job,
                                                            simd::Target target);
  static std::unique_ptr<GpuProgram<FloatMotionMeasure>> gpu(const Job<FloatMotionMeasure>& job,
                                                             gpu::Resources& resources);
};

}  // namespace lockstep
