// The three factors of SSIM in floating point, on a pyramid of luma.
#pragma once

#include <array>

#include "core/borders.h"
#include "metrics/pair_measure.h"

namespace lockstep::float_ssim {
#include "metrics/ssim/float_constants.kernel"

inline constexpr int kMaxLevels = 5;

// Sums over the window's positions of one minus each factor. They are exactly zero for equal pictures.
enum Factor { kProduct, kLuminance, kContrast, kStructure, kFactors };
using Losses = std::array<double, kFactors>;

struct Size {
  int width;
  int height;

  double positions() const { return static_cast<double>(width - 2 * kRadius) * (height - 2 * kRadius); }
};

struct Measure {
  struct Shared {
    // Level 0 is the frame shrunk by this factor.
    int box = 1;
    bool operator==(const Shared&) const = default;

    Size size(const Format& format, int level) const {
      return {divide_up(shrunk_size(format.width, box), 1 << level),
              divide_up(shrunk_size(format.height, box), 1 << level)};
    }
  };
  struct Variant {
    // At least this many levels are measured. A pass gives every variant the most levels that any variant
    // asks for.
    int levels = 1;
    bool operator==(const Variant&) const = default;
  };
  using Sums = std::array<Losses, kMaxLevels>;

  static int levels(const Job<Measure>& job) {
    return std::ranges::max(job.variants, {}, &Variant::levels).levels;
  }

  static Reads reads(const Shared& /*shared*/) { return {}; }
  static Sums plain(const Shared& shared, const Variant& variant, const Picture& reference,
                    const Picture& distorted);
  static std::unique_ptr<CpuKernel<Measure>> cpu(const Job<Measure>& job, simd::Target target);
  static std::unique_ptr<GpuProgram<Measure>> gpu(const Job<Measure>& job, gpu::Resources& resources);
};

}  // namespace lockstep::float_ssim
