// `psnr_hvs`: Xiph's variant of PSNR-HVS-M.
#include "metrics/psnr_hvs/psnr_hvs.h"

#include <cmath>

#include "core/fail.h"
#include "kernels/psnr_hvs.h"
#include "metrics/metric.h"
#include "metrics/psnr/family.h"

namespace lockstep::psnr_hvs {
namespace {

constexpr int kPlanes = 3;
constexpr int kMaxDepth = 12;

// Each table is symmetric, so a row starts on the diagonal.
using Triangle = std::array<float, (kCoefficients + kSide) / 2>;
// clang-format off
constexpr std::array<Triangle, kPlanes> kSensitivities{{
    {  // Y
     1.6193873F, 2.2901595F, 2.0850976F, 1.4836609F, 1.0022751F, 0.678297F, 0.4662249F, 0.32650915F,
     1.9432181F, 2.0479307F, 1.687311F, 1.2305667F, 0.8689203F, 0.6128099F, 0.4364058F,
     1.3432902F, 1.0920564F, 0.8757488F, 0.67088294F, 0.50173193F, 0.37250426F,
     0.7728198F, 0.60563636F, 0.48309407F, 0.38042945F, 0.29577404F,
     0.44899625F, 0.35288927F, 0.283007F, 0.22695135F,
     0.27032074F, 0.21501774F, 0.17408067F,
     0.16886954F, 0.13615394F,
     0.109083846F,
    },
    {  // Cb
     1.911131F, 2.460742F, 1.1828419F, 1.1498257F, 1.0501708F, 0.89801884F, 0.7472539F, 0.61510557F,
     1.585293F, 1.2136325F, 1.3819003F, 1.3310019F, 1.1742855F, 0.99640435F, 0.8308904F,
     0.97871244F, 1.0262451F, 1.0314515F, 0.96006036F, 0.8498234F, 0.73122126F,
     0.8613175F, 0.8018211F, 0.7514376F, 0.6853985F, 0.60869473F,
     0.67655545F, 0.6055032F, 0.55002016F, 0.49580455F,
     0.5146744F, 0.45435348F, 0.4070503F,
     0.3892349F, 0.342354F,
     0.29553062F,
    },
    {  // Cr
     2.03872F, 2.6250234F, 1.2618095F, 1.1101979F, 1.0139775F, 0.86706936F, 0.72150046F, 0.5939065F,
     1.6911286F, 1.1718057F, 1.3342743F, 1.28513F, 1.1338147F, 0.96206415F, 0.8022545F,
     0.94498193F, 0.9908764F, 0.9959034F, 0.92697275F, 0.820535F, 0.7060203F,
     0.8316329F, 0.7741871F, 0.7255399F, 0.66177684F, 0.58771664F,
     0.65323853F, 0.584635F, 0.53106415F, 0.47871706F,
     0.49693665F, 0.43869457F, 0.39302167F,
     0.37582025F, 0.33055505F,
     0.2853454F,
    },
}};
// clang-format on

Weights weights_from(const Triangle& triangle) {
  Weights weights{};
  const auto* sensitivity = triangle.begin();
  for (int row = 0; row < kSide; ++row) {
    for (int column = row; column < kSide; ++column, ++sensitivity) {
      const double root = *sensitivity * 0.3885746225901003;
      const auto masking = static_cast<float>(root * root);
      const Weight weight = column == 0 ? Weight{*sensitivity} : Weight{*sensitivity, masking, 1 / masking};
      weights.at(row * kSide + column) = weights.at(column * kSide + row) = weight;
    }
  }
  return weights;
}

int blocks_in(const Format& format, int plane) {
  return blocks_along(format.plane_width(plane)) * blocks_along(format.plane_height(plane));
}

void plan(const OptionValues& /*values*/, Planner& planner) {
  const Format format = planner.format();
  if (format.depth > kMaxDepth)
    fail("is defined up to {} bits, but the video has {}", kMaxDepth, format.depth);
  std::array<Series<Measure::Sums>, kPlanes> series;
  std::array<Key, kPlanes> keys;
  for (int plane = 0; plane < kPlanes; ++plane) {
    planner.require_size(kSide, plane);
    series.at(plane) = planner.measure<Measure>({plane});
    keys.at(plane) = planner.key(psnr::plane_key("psnr_hvs", plane));
  }
  planner.finish([=, combined = planner.key("psnr_hvs")](FrameScores& frame) {
    const double peak = (1 << format.depth) - 1;
    std::array<double, kPlanes> errors{};
    for (int plane = 0; plane < kPlanes; ++plane) {
      errors.at(plane) =
          frame.sums(series.at(plane))->error / kCoefficients / blocks_in(format, plane) / (peak * peak);
      frame.set(keys.at(plane), -10 * std::log10(errors.at(plane)));
    }
    frame.set(combined, -10 * std::log10(0.8 * errors[0] + 0.1 * (errors[1] + errors[2])));
  });
}

}  // namespace

const Weights& weights_of(int plane) {
  static const std::array all{weights_from(kSensitivities[0]), weights_from(kSensitivities[1]),
                              weights_from(kSensitivities[2])};
  return all.at(plane);
}

std::unique_ptr<GpuProgram<Measure>> Measure::gpu(const Job<Measure>& job, gpu::Resources& resources) {
  namespace kernel = kernels::psnr_hvs;
  const int plane = job.shared.plane;
  std::array<std::array<float, kCoefficients>, kernel::kTableLines> table{};
  for (int i = 0; i < kCoefficients; ++i) {
    const Weight& weight = weights_of(plane).at(i);
    table[kernel::kSensitivityLine].at(i) = weight.sensitivity;
    table[kernel::kMaskingLine].at(i) = weight.masking;
    table[kernel::kInverseMaskingLine].at(i) = weight.inverse_masking;
  }
  return pair_program(
      job, resources,
      {.set = kernel::kSet,
       .variant = job.format.depth > 8 ? "WIDE=1" : "WIDE=0",
       .plane = plane,
       .groups = {divide_up(blocks_along(job.format.plane_width(plane)), kernel::kBlocksAcross),
                  divide_up(blocks_along(job.format.plane_height(plane)), kernel::kBlocksDown)},
       .totals = kernel::kTotals,
       .table = std::as_bytes(std::span(table))},
      [](std::span<const int64_t> totals) {
        return Sums{static_cast<double>(totals[0]) + pair::from_units(totals[1])};
      });
}

}  // namespace lockstep::psnr_hvs

namespace lockstep::metrics {

// The parity gate compares these decibels directly, since their linear values are smaller than any tolerance.
const Metric& psnr_hvs() {
  static const Metric metric{.name = "psnr_hvs",
                             .summary = "PSNR of the error that the eye can see, in decibels",
                             .outputs = {{"psnr_hvs_y"}, {"psnr_hvs_cb"}, {"psnr_hvs_cr"}, {"psnr_hvs"}},
                             .tolerance = 5e-6,
                             .plan = lockstep::psnr_hvs::plan};
  return metric;
}

}  // namespace lockstep::metrics
