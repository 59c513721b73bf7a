// SpEED shrinks a plane by 16, removes the local mean, fits one Gaussian model to its 5 x 5 patches, and
// compares the entropies of two planes' blocks.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>

#include "metrics/measure.h"
#include "metrics/prescale.h"
#include "metrics/sample_unit.h"

namespace lockstep::speed {

// What the two measures have in common.
struct Comparison {
  struct Shared {
    // This is the first plane that is read: 0 for luma, or 1 for both chroma planes.
    int plane = 0;
    // `width` and `height` are the size after prescaling.
    int width = 0;
    int height = 0;
    Resampler resampler = Resampler::kCrop;
    float kernel_scale = 1;
    float noise_variance = 0;
    // If this is set, the distorted video's change is taken from its earlier frame to the reference's current
    // one.
    bool minus_reference = false;

    int planes() const { return plane == 0 ? 1 : 2; }
    bool prescales(const Format& format) const {
      return width != format.plane_width(plane) || height != format.plane_height(plane);
    }
    bool operator==(const Shared&) const = default;
  };
  struct Variant {
    double floor = 0;
    int weighting = 0;
    bool operator==(const Variant&) const = default;
  };
  struct Distance {
    float value;
    // This is 0 if either plane is degenerate.
    uint32_t exists;
  };
  // Each plane that is read has one distance.
  using Sums = std::array<Distance, 2>;
};

struct ChromaMeasure : Comparison {
  static Reads reads(const Shared& /*shared*/) { return {.chroma = true}; }
  static Sums plain(const Shared& shared, const Variant& variant, const Picture& reference,
                    const Picture& distorted);
  static std::unique_ptr<CpuKernel<ChromaMeasure>> cpu(const Job<ChromaMeasure>& job, simd::Target target);
  static std::unique_ptr<GpuProgram<ChromaMeasure>> gpu(const Job<ChromaMeasure>& job,
                                                        gpu::Resources& resources);
};

// Compares how the luma changed since the frame before.
struct TemporalMeasure : Comparison {
  static Reads reads(const Shared& /*shared*/) { return {.lag = 1, .pairs = true}; }
  static Sums plain(const Shared& shared, const Variant& variant, const Picture& reference,
                    const Picture& distorted, const Picture& earlier_reference,
                    const Picture& earlier_distorted);
  static std::unique_ptr<CpuKernel<TemporalMeasure>> cpu(const Job<TemporalMeasure>& job,
                                                         simd::Target target);
  static std::unique_ptr<GpuProgram<TemporalMeasure>> gpu(const Job<TemporalMeasure>& job,
                                                          gpu::Resources& resources);
};

// Returns the two pictures whose difference is a video's change. Video 0 is the reference, and the distorted
// ones follow.
template <class Frame>
std::array<const Frame*, 2> change_of(int video, const Comparison::Shared& shared, const Frame& reference,
                                      std::span<const Frame> others) {
  return {&others[others.size() / 2 + video],
          video == 0 || shared.minus_reference ? &reference : &others[video - 1]};
}

}  // namespace lockstep::speed
