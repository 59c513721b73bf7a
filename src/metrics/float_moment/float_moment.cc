// `float_moment`: the first two raw moments of each picture's luma.
#include "metrics/float_moment/float_moment.h"

#include "kernels/float_moment.h"
#include "metrics/metric.h"
#include "metrics/psnr/family.h"

namespace lockstep::float_moment {

std::unique_ptr<GpuProgram<Measure>> Measure::gpu(const Job<Measure>& job, gpu::Resources& resources) {
  namespace kernel = kernels::float_moment;
  const Format& format = job.format;
  return pair_program(job, resources,
                      {.set = kernel::kSet,
                       .variant = format.depth > 8 ? "WIDE=1" : "WIDE=0",
                       .groups = {divide_up(format.width * format.sample_bytes(), kernel::kTileBytes),
                                  divide_up(format.height, kernel::kTileRows)},
                       .totals = kernel::kTotals},
                      [](std::span<const int64_t> totals) {
                        Sums sums{};
                        std::ranges::copy(totals.first(2), sums.samples.begin());
                        std::ranges::copy(totals.last(2), sums.squares.begin());
                        return sums;
                      });
}

namespace {

constexpr std::array kFirstKeys{"float_moment_ref1st", "float_moment_dis1st"};
constexpr std::array kSecondKeys{"float_moment_ref2nd", "float_moment_dis2nd"};

void plan(const OptionValues& /*values*/, Planner& planner) {
  const auto series = planner.measure<Measure>({});
  const std::array first{planner.key(kFirstKeys[0]), planner.key(kFirstKeys[1])};
  const std::array second{planner.key(kSecondKeys[0]), planner.key(kSecondKeys[1])};
  planner.finish([=, format = planner.format()](FrameScores& frame) {
    const Measure::Sums& sums = *frame.sums(series);
    const auto mean = [&](uint64_t sum) { return static_cast<double>(sum) / psnr::samples_in(format); };
    for (size_t side = 0; side < first.size(); ++side) {
      frame.set(first.at(side), psnr::scaled(mean(sums.samples.at(side)), format.depth));
      frame.set(second.at(side), psnr::scaled_square(mean(sums.squares.at(side)), format.depth));
    }
  });
}

}  // namespace
}  // namespace lockstep::float_moment

namespace lockstep::metrics {

const Metric& float_moment() {
  using namespace lockstep::float_moment;
  static const Metric metric{
      .name = "float_moment",
      .summary = "mean and mean square of each picture's luma, on the 8-bit scale",
      .outputs = with_direction(Better::kNeither,
                                {{kFirstKeys[0]}, {kFirstKeys[1]}, {kSecondKeys[0]}, {kSecondKeys[1]}}),
      .plan = plan};
  return metric;
}

}  // namespace lockstep::metrics
