// Float VIF on a GPU: prescaling if asked for, then one dispatch for each scale, distorted picture and group
// of gain limits. The device adds up each row, and the host adds up the rows.
#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "core/arithmetic.h"
#include "kernels/float_vif.h"
#include "kernels/float_vif_prescale.h"
#include "metrics/float_vif/float_vif.h"
#include "metrics/float_vif/weights.h"

namespace lockstep::float_vif {
namespace {

using namespace kernels::float_vif;
namespace prescale = kernels::float_vif_prescale;

gpu::Region upload_taps(const Gaussian& gaussian, gpu::Resources& resources) {
  std::vector<float> outward(gaussian.taps.begin() + gaussian.radius, gaussian.taps.end());
  outward.resize(kMaxRadius + kRun);
  return resources.constants(std::as_bytes(std::span(outward)));
}

template <class AnyParams>
AnyParams with_pictures(AnyParams params, const gpu::PlaneView& reference, const gpu::PlaneView& distorted) {
  params.reference = reference.data;
  params.distorted = distorted.data;
  params.reference_pitch = reference.pitch;
  params.distorted_pitch = distorted.pitch;
  return params;
}

class Prescaling {
 public:
  Prescaling(const Format& format, const Measure::Shared& shared, gpu::Resources& resources)
      : kernel_(resources.kernel(prescale::kSet)) {
    const ResamplingAxis across(shared.resampler, format.width, shared.width);
    across_ = across.upload(resources);
    down_ = ResamplingAxis(shared.resampler, format.height, shared.height).upload(resources);
    params_ = {.width = shared.width,
               .height = shared.height,
               .sample_bytes = format.sample_bytes(),
               .taps = across.taps,
               .normalised = across.normalised ? 1 : 0,
               .sample_unit = sample_unit(format.depth)};
  }

  void encode(const gpu::PlaneView& reference, const gpu::PlaneView& distorted, Address level,
              gpu::Encoder& encoder) const {
    prescale::Params params = with_pictures(params_, reference, distorted);
    params.level = level;
    params.across = encoder.address(across_);
    params.down = encoder.address(down_);
    encoder.dispatch(0, kernel_, {params.height, divide_up(params.width, prescale::kColumnsPerGroup)},
                     params);
  }

 private:
  const gpu::Kernel& kernel_;
  gpu::Region across_;
  gpu::Region down_;
  prescale::Params params_{};
};

// Returns the parameters that depend only on the noise variance.
Params noise_params(double variance) {
  // Below 1e-60 every ratio overflows, as it does with no noise at all.
  const double inverse = 1 / std::max(variance, 1e-60);
  const double first_factor = inverse > 1e30 ? 0x1p100 : 1;
  return {.noise_variance = static_cast<float>(variance),
          .noise_inverse = {static_cast<float>(first_factor), static_cast<float>(inverse / first_factor)},
          .flat_threshold = flat_threshold(variance),
          .flat_slope = flat_slope(variance)};
}

class Program final : public GpuProgram<Measure> {
 public:
  Program(const Job<Measure>& job, gpu::Resources& resources)
      : job_(job),
        limits_(static_cast<int>(job.variants.size())),
        limit_groups_(divide_up(limits_, kMaxLimits)) {
    if (job.shared.prescales(job.format)) prescaling_.emplace(job.format, job.shared, resources);
    for (int index = 0; index < kScales; ++index) scales_.push_back(make_scale(index, resources));
  }

  void encode(const gpu::PictureView& reference, std::span<const gpu::PictureView> others,
              gpu::Encoder& encoder) const override {
    for (size_t other = 0; other < others.size(); ++other) {
      if (prescaling_) prescaling_->encode(reference[0], others[other][0], level(0, other, encoder), encoder);
      for (int index = 0; index < kScales; ++index) {
        encode_scale(index, other, reference[0], others[other][0], encoder);
      }
    }
  }

  void collect(const gpu::Results& results, std::span<Measure::Sums> sums) const override {
    for (int index = job_.shared.first_scale; index < kScales; ++index) {
      const Scale& scale = scales_[index];
      const int height = scale.params.height;
      for (int other = 0; other < job_.others; ++other) {
        for (int limit = 0; limit < limits_; ++limit) {
          const auto denominators =
              results.read<float>(scale.row_sums).subspan(first_series(other, limit / kMaxLimits) * height);
          const auto numerators = denominators.subspan((1 + limit % kMaxLimits) * height);
          Fraction total{};
          for (int y = 0; y < height; ++y) total += {numerators[y], denominators[y]};
          sums[job_.slot(other, limit)][index] = total;
        }
      }
    }
  }

 private:
  struct Scale {
    const gpu::Kernel* kernel;
    // Addresses and gain limits are filled in for each dispatch.
    Params params;
    gpu::Region taps;
    // Holds this level for every distorted picture. It is empty if the pictures are read in place.
    gpu::Region level;
    gpu::Region row_sums;
  };

  // A series has one sum for each row.
  size_t first_series(size_t other, int limit_group) const {
    return other * (limit_groups_ + limits_) + limit_group * (1 + kMaxLimits);
  }

  Scale make_scale(int index, gpu::Resources& resources) const {
    const Measure::Shared& shared = job_.shared;
    const Gaussian gaussian(index, shared.kernel_scale);
    const bool reads_pictures = index == 0 && !prescaling_;
    Params params = noise_params(shared.noise_variance);
    params.width = shared.width >> index;
    params.height = shared.height >> index;
    params.sample_bytes = reads_pictures ? job_.format.sample_bytes() : 0;
    params.sample_unit = sample_unit(job_.format.depth);
    params.radius = gaussian.radius;
    params.next_radius = Gaussian(std::min(index + 1, kScales - 1), shared.kernel_scale).radius;
    const int fixed_radius = shared.kernel_scale == 1 ? gaussian.radius : 0;
    return {.kernel = &resources.kernel(kSet, fmt::format("RADIUS={}", fixed_radius)),
            .params = params,
            .taps = upload_taps(gaussian, resources),
            .level = resources.scratch(reads_pictures ? 0 : job_.others * level_bytes(params)),
            .row_sums = resources.results(first_series(job_.others, 0) * params.height * sizeof(float))};
  }

  static size_t level_bytes(const Params& params) { return 2 * sizeof(float) * params.width * params.height; }

  Address level(int index, size_t other, const gpu::Encoder& encoder) const {
    return encoder.address(scales_[index].level) + other * level_bytes(scales_[index].params);
  }

  void encode_scale(int index, size_t other, const gpu::PlaneView& reference, const gpu::PlaneView& distorted,
                    gpu::Encoder& encoder) const {
    const Scale& scale = scales_[index];
    Params params = with_pictures(scale.params, reference, distorted);
    if (params.sample_bytes == 0) params.reference = level(index, other, encoder);
    params.taps = encoder.address(scale.taps);
    params.next_taps = encoder.address(scales_[std::min(index + 1, kScales - 1)].taps);
    const int limits = index >= job_.shared.first_scale ? limits_ : 0;
    for (int first = 0; first == 0 || first < limits; first += kMaxLimits) {
      params.next_level = first == 0 && index + 1 < kScales ? level(index + 1, other, encoder) : 0;
      params.row_sums = encoder.address(scale.row_sums) +
                        first_series(other, first / kMaxLimits) * params.height * sizeof(float);
      params.limits = std::min(limits - first, kMaxLimits);
      for (int i = 0; i < params.limits; ++i) params.gain_limits[i] = job_.variants[first + i].gain_limit;
      encoder.dispatch(prescaling_ ? index + 1 : index, *scale.kernel, {divide_up(params.height, kRun)},
                       params);
    }
  }

  Job<Measure> job_;
  int limits_;
  int limit_groups_;
  std::optional<Prescaling> prescaling_;
  std::vector<Scale> scales_;
};

}  // namespace

std::unique_ptr<GpuProgram<Measure>> Measure::gpu(const Job<Measure>& job, gpu::Resources& resources) {
  return std::make_unique<Program>(job, resources);
}

}  // namespace lockstep::float_vif
