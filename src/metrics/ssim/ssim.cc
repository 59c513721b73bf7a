// `ssim`: the integer SSIM of the VMAFx fork.
#include "metrics/ssim/ssim.h"

#include "kernels/ssim.h"
#include "metrics/metric.h"

namespace lockstep::ssim {

std::unique_ptr<GpuProgram<Measure>> Measure::gpu(const Job<Measure>& job, gpu::Resources& resources) {
  namespace kernel = kernels::ssim;
  return pair_program(job, resources,
                      {.set = kernel::kSet,
                       .groups = {divide_up(job.format.width, kernel::kTileWidth),
                                  divide_up(job.format.height, kernel::kTileHeight)}},
                      [](std::span<const int64_t> totals) {
                        return Sums{pair::from_units(totals[0]) * kWindowWeight * kWindowWeight};
                      });
}

namespace {

double weight_along(int size) {
  double sum = 0;
  for (int index = 0; index < size; ++index) sum += weight_at(index, size);
  return sum;
}

void plan(const OptionValues& /*values*/, Planner& planner) {
  const double weight = weight_along(planner.format().width) * weight_along(planner.format().height);
  planner.finish([weight, series = planner.measure<Measure>({}), key = planner.key("ssim")](
                     FrameScores& frame) { frame.set(key, 1 - frame.sums(series)->loss / weight); });
}

}  // namespace
}  // namespace lockstep::ssim

namespace lockstep::metrics {

const Metric& ssim() {
  static const Metric metric{.name = "ssim",
                             .summary = "structural similarity of luma at its full size, from integer sums",
                             .outputs = {{"ssim"}},
                             .tolerance = 5e-7,
                             .plan = lockstep::ssim::plan};
  return metric;
}

}  // namespace lockstep::metrics
