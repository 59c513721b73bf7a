// `float_ansnr`: the anti-noise signal-to-noise ratio, which smooths the two pictures differently.
#include "metrics/float_ansnr/float_ansnr.h"

#include <cmath>

#include "kernels/float_ansnr.h"
#include "metrics/metric.h"
#include "metrics/psnr/family.h"

namespace lockstep::float_ansnr {

std::unique_ptr<GpuProgram<Measure>> Measure::gpu(const Job<Measure>& job, gpu::Resources& resources) {
  namespace kernel = kernels::float_ansnr;
  return pair_program(
      job, resources,
      {.set = kernel::kSet,
       .groups = {divide_up(job.format.width, kernel::kTileWidth),
                  divide_up(job.format.height, kernel::kThreadsDown * kernel::kRowsPerThread)},
       .totals = kernel::kTotals},
      [](std::span<const int64_t> totals) {
        Sums sums{};
        sums.signal.add(totals[0], totals[1]);
        sums.noise.add(totals[2], totals[3]);
        return sums;
      });
}

namespace {

constexpr int kMinSide = 3;

void plan(const OptionValues& /*values*/, Planner& planner) {
  planner.require_size(kMinSide);
  const auto series = planner.measure<Measure>({});
  const Key ansnr = planner.key("float_ansnr");
  const Key anpsnr = planner.key("float_anpsnr");
  planner.finish([=, format = planner.format()](FrameScores& frame) {
    constexpr double kBothGains = kReferenceGain * kDistortedGain;
    const double signal = frame.sums(series)->signal.value() / (kReferenceGain * kReferenceGain);
    const double noise = frame.sums(series)->noise.value() / (kBothGains * kBothGains);
    frame.set(ansnr, noise == 0 ? psnr::default_ceiling(format.depth) : 10 * std::log10(signal / noise));
    frame.set(anpsnr, psnr::peak_decibels(noise / psnr::samples_in(format), format.depth));
  });
}

}  // namespace
}  // namespace lockstep::float_ansnr

namespace lockstep::metrics {

const Metric& float_ansnr() {
  static const Metric metric{.name = "float_ansnr",
                             .summary = "anti-noise signal-to-noise ratios of luma, in decibels",
                             .outputs = {{.log_name = "float_ansnr", .kind = Output::Kind::kDecibels},
                                         {.log_name = "float_anpsnr", .kind = Output::Kind::kDecibels}},
                             .plan = lockstep::float_ansnr::plan};
  return metric;
}

}  // namespace lockstep::metrics
