// Float ADM on a GPU: a dispatch for each scale and distorted picture.
#include <fmt/format.h>

#include <bit>
#include <cmath>
#include <vector>

#include "kernels/float_adm.h"
#include "metrics/adm/pyramid.h"
#include "metrics/float_adm/float_adm.h"

namespace lockstep::float_adm {
namespace {

namespace kernel = kernels::float_adm;

double sum_of_bins(std::span<const uint64_t> bins) {
  double sum = 0;
  for (size_t bin = bins.size(); bin-- > 0;)
    sum = sum * (1 << kernel::kBinBits) + static_cast<double>(bins[bin]);
  return std::ldexp(sum, kernel::kLowestBit);
}

class Program final : public GpuProgram<Measure> {
 public:
  Program(const Job<Measure>& job, gpu::Resources& resources)
      : job_(job),
        pyramid_(job.format, job.shared.first_scale, job.others, /*pack_first=*/false, resources),
        variants_(resources.constants(std::as_bytes(std::span(job.variants)))),
        bins_per_line_(job.shared.cubes() ? kernel::kCubeBins : kernel::kPowerBins),
        bins_per_scale_(bins_per_line_ * adm::line_count(job.variants.size())) {
    static_assert(sizeof(Measure::Variant) == 2 * sizeof(float));
    for (int scale = 0; scale < kScales; ++scale) {
      const std::string variant =
          fmt::format("SOURCE={} CUBES={:d}", pyramid_.source(scale), job.shared.cubes());
      kernels_[scale] = &resources.kernel(kernel::kSet, variant);
      scalings_.emplace_back(job.shared, scale, job.format.depth);
    }
    for (int other = 0; other < job.others; ++other) {
      bins_.push_back(resources.results(kScales * bins_per_scale_ * sizeof(uint64_t)));
    }
  }

  void encode(const gpu::PictureView& reference, std::span<const gpu::PictureView> others,
              gpu::Encoder& encoder) const override {
    for (int other = 0; other < job_.others; ++other) {
      for (int scale = 0; scale < kScales; ++scale) {
        const kernel::Params params{
            .tiling = std::bit_cast<kernel::Tiling>(
                pyramid_.tiling(scale, other, reference[0], others[other][0], encoder)),
            .variants = encoder.address(variants_),
            .bins = encoder.address(bins_[other]) + scale * bins_per_scale_ * sizeof(uint64_t),
            .variant_count = scale < job_.shared.first_scale ? 0 : static_cast<int>(job_.variants.size()),
            .straight_weight = scalings_[scale].weights.straight,
            .diagonal_weight = scalings_[scale].weights.diagonal,
            .exponent = job_.shared.exponent,
            .leading_exponent = leading_part(job_.shared.exponent),
            .shift = scalings_[scale].shift};
        encoder.dispatch(scale, *kernels_[scale], pyramid_.groups(scale, kernel::kRun), params);
      }
    }
  }

  void collect(const gpu::Results& results, std::span<Measure::Sums> sums) const override {
    for (size_t slot = 0; slot < sums.size(); ++slot) {
      const std::span<const uint64_t> bins = results.read<uint64_t>(bins_[slot / job_.variants.size()]);
      for (int scale = 0; scale < kScales; ++scale) {
        sums[slot][scale] = adm::energies_of_lines(slot % job_.variants.size(), [&](size_t line) {
          const double sum =
              sum_of_bins(bins.subspan(scale * bins_per_scale_ + line * bins_per_line_, bins_per_line_));
          return job_.shared.cubes() ? scalings_[scale].of_cubes(sum) : sum;
        });
      }
    }
  }

 private:
  Job<Measure> job_;
  adm::Pyramid pyramid_;
  gpu::Region variants_;
  size_t bins_per_line_;
  size_t bins_per_scale_;
  std::array<const gpu::Kernel*, kScales> kernels_{};
  // Each scale has its own scaling.
  std::vector<Scaling> scalings_;
  // Each distorted picture has its own bins.
  std::vector<gpu::Region> bins_;
};

}  // namespace

std::unique_ptr<GpuProgram<Measure>> Measure::gpu(const Job<Measure>& job, gpu::Resources& resources) {
  return std::make_unique<Program>(job, resources);
}

}  // namespace lockstep::float_adm
