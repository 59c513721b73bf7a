// The mean squares of ColorVideoVDP's visible differences in each band and channel.
#pragma once

#include <functional>
#include <span>
#include <string>

#include "metrics/blur/taps.h"
#include "metrics/cvvdp/display.h"
#include "metrics/cvvdp/vision.h"
#include "metrics/measure.h"

namespace lockstep {

struct VisibilityMeasure {
  struct Shared {
    cvvdp::Screen screen;
    std::string matrix;
    bool full_range = false;
    double frame_rate = 0;

    cvvdp::DisplayModel display_model(int depth) const { return {screen, matrix, full_range, depth}; }
    bool operator==(const Shared&) const = default;
  };
  using Variant = NoVariant;
  struct Sums {
    // The first index is the level of the pyramid.
    double means[cvvdp::kMostBands + 1][cvvdp::kChannels];
  };

  static Reads reads(const Shared& shared) {
    return {.chroma = true, .history = cvvdp::earlier_frames(shared.frame_rate)};
  }
  static Sums plain(const Shared& shared, const Variant& variant, std::span<const Picture> reference,
                    std::span<const Picture> distorted);
  static std::unique_ptr<CpuKernel<VisibilityMeasure>> cpu(const Job<VisibilityMeasure>& job,
                                                           simd::Target target);
  static std::unique_ptr<GpuProgram<VisibilityMeasure>> gpu(const Job<VisibilityMeasure>& job,
                                                            gpu::Resources& resources);
};

namespace cvvdp {

inline constexpr auto kMaskTaps = blur::taps_of<kMaskRadius>(mask_tap);

// Reads one value of the pyramid's base. The base is too small to be worth SIMD code, so all CPU paths share
// measure_base.
using BaseValue = std::function<float(bool distorted, int channel, int x, int y)>;
void measure_base(const Level& base, const BaseValue& value, std::span<double, kChannels> means);

}  // namespace cvvdp
}  // namespace lockstep
