// CAMBI: banding in the luma of one picture, as flat areas in which two nearly equal codes meet.
#pragma once

#include <array>
#include <cstdint>

#include "metrics/cambi/analysis.h"
#include "metrics/measure.h"

namespace lockstep::cambi {

struct Measure {
  using Shared = Analysis;
  struct Variant {
    // This share of each scale's samples is pooled, the worst first.
    double share = 1;
    bool operator==(const Variant&) const = default;
  };
  struct Sums {
    // Each scale's pooled values are added up in units of 2^-kFractionBits.
    std::array<uint64_t, kScales> worst;
    // This is 1 if a sample was too large for the bit depth, which makes `worst` meaningless.
    uint64_t beyond_depth;
  };

  static Reads reads(const Shared& /*shared*/) { return {}; }
  static Sums plain(const Shared& analysis, const Variant& variant, const Picture& reference,
                    const Picture& distorted);
  static std::unique_ptr<CpuKernel<Measure>> cpu(const Job<Measure>& job, simd::Target target);
  static std::unique_ptr<GpuProgram<Measure>> gpu(const Job<Measure>& job, gpu::Resources& resources);
};

// The banding values of the distorted picture, scale after scale and row after row, for heat maps.
struct Maps {
  using Shared = Analysis;
  using Variant = NoVariant;
  using Sums = float;

  static Reads reads(const Shared& /*shared*/) { return {}; }
  static size_t length(const Shared& analysis) { return analysis.samples_before(kScales); }
  static void plain(const Shared& analysis, const Variant& variant, const Picture& reference,
                    const Picture& distorted, std::span<float> maps);
  static std::unique_ptr<CpuKernel<Maps>> cpu(const Job<Maps>& job, simd::Target target);
  static std::unique_ptr<GpuProgram<Maps>> gpu(const Job<Maps>& job, gpu::Resources& resources);
};

}  // namespace lockstep::cambi
