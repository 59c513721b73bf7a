// Integer VIF on a GPU: one dispatch for each scale, distorted picture and group of gain limits.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "core/arithmetic.h"
#include "gpu/filter/tiling.h"
#include "kernels/vif.h"
#include "metrics/vif/log_steps.h"
#include "metrics/vif/shortcuts.h"
#include "metrics/vif/vif.h"

namespace lockstep::vif {
namespace {

using namespace kernels::vif;

// Tall groups repeat fewer rows of margin, and short ones keep the device busy on the small levels.
constexpr std::array<int, kScales> kGroupRows{40, 16, 16, 16};

// This width applies on matrix units. Only the first scale uses them, since the later ones have too few taps
// to gain.
constexpr int kGroupColumns = 480;

// A pixel has under 15 bits of information, and a group adds them up in 32-bit words.
static_assert(int64_t{std::max(kGroupRows[0] * kColumnThreads, kGroupColumns* kBandHeight)} * 15 * kLogUnit <=
              UINT32_MAX);

class Program final : public GpuProgram<Measure> {
 public:
  Program(const Job<Measure>& job, gpu::Resources& resources)
      : job_(job),
        width_(job.format.plane_width(job.shared.plane)),
        height_(job.format.plane_height(job.shared.plane)),
        limits_(static_cast<int>(job.variants.size())),
        limit_groups_(divide_up(limits_, kMaxLimits)),
        log_steps_(resources.constants(std::as_bytes(log_steps()))),
        sums_(resources.results(first_sum(job.others, 0, 0) * sizeof(int64_t))) {
    std::vector<SignalCap> caps;
    caps.reserve(job.variants.size());
    for (const Measure::Variant& variant : job.variants) caps.push_back(SignalCap::of(variant.gain_limit));
    caps_ = resources.constants(std::as_bytes(std::span(caps)));
    for (int scale = 0; scale < kScales; ++scale) {
      const int depth = scale == 0 && job.format.depth == 8 ? 8 : 16;
      const bool on_matrices = scale == 0 && job.shared.first_scale == 0 && resources.has_matrix_units();
      kernels_[scale] =
          &resources.kernel(kSet, fmt::format("SCALE={} DEPTH={} MATRIX={:d}", scale, depth, on_matrices));
      const int width = width_ >> scale;
      const int height = height_ >> scale;
      tilings_[scale] = on_matrices
                            ? gpu::filter::on_matrices(width, height, kGroupColumns)
                            : gpu::filter::in_columns(width, height, radius_of(scale), kGroupRows[scale]);
      if (scale > 0) levels_[scale] = resources.scratch(job.others * level_bytes(scale));
    }
  }

  void encode(const gpu::PictureView& reference, std::span<const gpu::PictureView> others,
              gpu::Encoder& encoder) const override {
    const int plane = job_.shared.plane;
    for (int scale = 0; scale < kScales; ++scale) {
      for (size_t other = 0; other < others.size(); ++other) {
        encode_scale(scale, other, reference[plane], others[other][plane], encoder);
      }
    }
  }

  void collect(const gpu::Results& results, std::span<Measure::Sums> sums) const override {
    const auto all = results.read<int64_t>(sums_);
    for (int other = 0; other < job_.others; ++other) {
      for (int limit = 0; limit < limits_; ++limit) {
        for (int scale = job_.shared.first_scale; scale < kScales; ++scale) {
          const auto found = all.subspan(first_sum(other, limit / kMaxLimits, scale), kSums);
          const int64_t pixels = int64_t{width_ >> scale} * (height_ >> scale);
          sums[job_.slot(other, limit)][scale] = {.source = found[kSourceSum],
                                                  .kept = found[kFirstKeptSum + limit % kMaxLimits],
                                                  .flat_pixels = pixels - found[kTexturedPixelsSum],
                                                  .flat_variance = found[kFlatVarianceSum]};
        }
      }
    }
  }

 private:
  size_t first_sum(size_t other, int limit_group, int scale) const {
    return ((other * limit_groups_ + limit_group) * kScales + scale) * kSums;
  }

  int level_pitch(int scale) const { return gpu::filter::level_pitch(width_ >> scale); }
  size_t level_bytes(int scale) const { return static_cast<size_t>(level_pitch(scale)) * (height_ >> scale); }

  void encode_scale(int scale, size_t other, const gpu::PlaneView& reference, const gpu::PlaneView& distorted,
                    gpu::Encoder& encoder) const {
    const auto level = [&](int of) { return encoder.address(levels_[of]) + other * level_bytes(of); };
    const bool measured = scale >= job_.shared.first_scale;
    for (int group = 0; group < (measured ? limit_groups_ : 1); ++group) {
      const int first_limit = group * kMaxLimits;
      const FilterPictures pictures{.first = scale == 0 ? reference.data : level(scale),
                                    .second = distorted.data,
                                    .halved = group == 0 && scale + 1 < kScales ? level(scale + 1) : 0,
                                    .width = width_ >> scale,
                                    .height = height_ >> scale,
                                    .first_pitch = scale == 0 ? reference.pitch : level_pitch(scale),
                                    .second_pitch = distorted.pitch,
                                    .halved_pitch = level_pitch(scale + 1),
                                    .sample_shift = 16 - job_.format.depth,
                                    .walk = tilings_[scale].walk};
      const Params params{.pictures = pictures,
                          .log_steps = encoder.address(log_steps_),
                          .caps = encoder.address(caps_) + first_limit * sizeof(SignalCap),
                          .sums = encoder.address(sums_) + first_sum(other, group, scale) * sizeof(int64_t),
                          .limits = measured ? std::min(limits_ - first_limit, kMaxLimits) : 0};
      encoder.dispatch(scale, *kernels_[scale], tilings_[scale].groups, params);
    }
  }

  Job<Measure> job_;
  int width_;
  int height_;
  int limits_;
  int limit_groups_;
  gpu::Region log_steps_;
  gpu::Region sums_;
  gpu::Region caps_;
  // Each region holds one level for every distorted picture. Scale 0 has none, since it reads the pictures.
  std::array<gpu::Region, kScales> levels_;
  std::array<const gpu::Kernel*, kScales> kernels_{};
  std::array<gpu::filter::Tiling, kScales> tilings_{};
};

}  // namespace

std::unique_ptr<GpuProgram<Measure>> Measure::gpu(const Job<Measure>& job, gpu::Resources& resources) {
  return std::make_unique<Program>(job, resources);
}

}  // namespace lockstep::vif
