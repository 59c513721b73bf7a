// Integer ADM on a GPU: a dispatch for each scale and distorted picture, then one that adds up the rows.
#include <fmt/format.h>

#include <bit>
#include <cmath>
#include <vector>

#include "kernels/adm.h"
#include "kernels/adm_rows.h"
#include "metrics/adm/adm.h"
#include "metrics/adm/pyramid.h"

namespace lockstep::adm {
namespace {

// The layout must match the description in adm.params.
struct VariantWords {
  BandWeights<uint32_t> weights;
  uint64_t gain_limit;
};

class Program final : public GpuProgram<Measure> {
 public:
  Program(const Job<Measure>& job, gpu::Resources& resources)
      : job_(job),
        pyramid_(job.format, job.shared.first_scale, job.others, /*pack_first=*/true, resources),
        rows_kernel_(resources.kernel(kernels::adm_rows::kSet)),
        rows_params_{.lines = line_count(job.variants.size())} {
    std::vector<VariantWords> words;
    int row_sums = 0;
    for (int scale = 0; scale < kScales; ++scale) {
      kernels_[scale] =
          &resources.kernel(kernels::adm::kSet, fmt::format("SOURCE={}", pyramid_.source(scale)));
      for (const Measure::Variant& variant : job.variants) {
        words.push_back({variant.weights[scale], static_cast<uint64_t>(std::ldexp(variant.gain_limit, 52))});
      }
      const SumShifts shifts(pyramid_[scale], scale);
      rows_params_.first[scale] = row_sums;
      rows_params_.rows[scale] = pyramid_[scale].y.core.size();
      rows_params_.reference_shift[scale] = shifts.reference_row;
      rows_params_.masked_shift[scale] = shifts.masked_row;
      row_sums += rows_params_.lines * rows_params_.rows[scale];
    }
    variants_ = resources.constants(std::as_bytes(std::span(words)));
    for (int other = 0; other < job.others; ++other) {
      row_sums_.push_back(resources.zeroed(row_sums * sizeof(uint64_t)));
      sums_.push_back(resources.results(kScales * rows_params_.lines * sizeof(uint64_t)));
    }
  }

  void encode(const gpu::PictureView& reference, std::span<const gpu::PictureView> others,
              gpu::Encoder& encoder) const override {
    const int variants = static_cast<int>(job_.variants.size());
    for (int other = 0; other < job_.others; ++other) {
      const Address row_sums = encoder.address(row_sums_[other]);
      for (int scale = 0; scale < kScales; ++scale) {
        const SumShifts shifts(pyramid_[scale], scale);
        const kernels::adm::Params params{
            .tiling = std::bit_cast<kernels::adm::Tiling>(
                pyramid_.tiling(scale, other, reference[0], others[other][0], encoder)),
            .variants = encoder.address(variants_) + scale * variants * sizeof(VariantWords),
            .row_sums = row_sums + rows_params_.first[scale] * sizeof(uint64_t),
            .variant_count = scale < job_.shared.first_scale ? 0 : variants,
            .directions = job_.shared.aim ? 2 : 1,
            .scale = scale,
            .width_bits = shifts.width_bits,
            .reference_cube_shift = shifts.reference_cube};
        const int run = scale == 0 ? kernels::adm::kFinestRun : kernels::adm::kLaterRun;
        encoder.dispatch(scale, *kernels_[scale], pyramid_.groups(scale, run), params);
      }
      kernels::adm_rows::Params params = rows_params_;
      params.row_sums = row_sums;
      params.sums = encoder.address(sums_[other]);
      encoder.dispatch(kScales, rows_kernel_, {params.lines, kScales}, params);
    }
  }

  void collect(const gpu::Results& results, std::span<Measure::Sums> sums) const override {
    for (size_t slot = 0; slot < sums.size(); ++slot) {
      const size_t variant = slot % job_.variants.size();
      const std::span<const uint64_t> all = results.read<uint64_t>(sums_[slot / job_.variants.size()]);
      for (int scale = 0; scale < kScales; ++scale) {
        sums[slot][scale] =
            energies_of_lines(variant, [&](size_t line) { return all[scale * rows_params_.lines + line]; });
      }
    }
  }

 private:
  Job<Measure> job_;
  Pyramid pyramid_;
  std::array<const gpu::Kernel*, kScales> kernels_{};
  const gpu::Kernel& rows_kernel_;
  kernels::adm_rows::Params rows_params_;
  gpu::Region variants_;
  // `row_sums_` and `sums_` have one region for each distorted picture.
  std::vector<gpu::Region> row_sums_;
  std::vector<gpu::Region> sums_;
};

}  // namespace

std::unique_ptr<GpuProgram<Measure>> Measure::gpu(const Job<Measure>& job, gpu::Resources& resources) {
  return std::make_unique<Program>(job, resources);
}

}  // namespace lockstep::adm
