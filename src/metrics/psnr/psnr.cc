// `psnr`: peak signal-to-noise ratio per plane, of each frame and of the whole clip. `float_psnr` is its
// luma.
#include "metrics/psnr/psnr.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "kernels/psnr.h"
#include "metrics/metric.h"
#include "metrics/psnr/family.h"

namespace lockstep {

std::unique_ptr<GpuProgram<SquaredErrorMeasure>> SquaredErrorMeasure::gpu(const Job<SquaredErrorMeasure>& job,
                                                                          gpu::Resources& resources) {
  namespace kernel = kernels::psnr;
  const Format& format = job.format;
  const int plane = job.shared.plane;
  return pair_program(
      job, resources,
      {.set = kernel::kSet,
       .variant = format.depth > 8 ? "WIDE=1" : "WIDE=0",
       .plane = plane,
       .groups = {divide_up(format.plane_width(plane) * format.sample_bytes(), kernel::kTileBytes),
                  divide_up(format.plane_height(plane), kernel::kTileRows)}},
      [](std::span<const int64_t> totals) { return Sums{static_cast<uint64_t>(totals[0])}; });
}

namespace {

using namespace psnr;

struct Options {
  bool chroma;
  bool mse;
  bool apsnr;
  bool reduced_peak;
  double min_sse;
};

const OptionTable<Options>& option_table() {
  static const OptionTable<Options> table{
      {&Options::chroma,
       {.name = "enable_chroma",
        .fallback = true,
        .in_key = false,
        .only_adds_outputs = true,
        .help = "measure Cb and Cr too"}},
      {&Options::mse,
       {.name = "enable_mse",
        .fallback = false,
        .in_key = false,
        .only_adds_outputs = true,
        .help = "also write the mean squared error"}},
      {&Options::apsnr,
       {.name = "enable_apsnr",
        .fallback = false,
        .in_key = false,
        .only_adds_outputs = true,
        .help = "also write the PSNR of the whole clip's error, as apsnr_y, apsnr_cb and apsnr_cr"}},
      {&Options::reduced_peak,
       {.name = "reduced_hbd_peak",
        .fallback = false,
        .in_key = false,
        .help = "take 255, shifted up to the depth, as the peak"}},
      {&Options::min_sse,
       {.name = "min_sse",
        .fallback = 0.0,
        .max = std::numeric_limits<double>::max(),
        .in_key = false,
        .help = "if not 0, the ceiling is the PSNR of this squared error rather than 6 * depth + 12",
        .sweep = {.values = {"0.5", "1e6", "1e30"}}}}};
  return table;
}

struct MeasuredPlane {
  Series<SquaredErrorMeasure::Sums> sums;
  double samples;
};

class Apsnr final : public Summary {
 public:
  Apsnr(std::vector<MeasuredPlane> planes, double peak_squared)
      : planes_(std::move(planes)), peak_squared_(peak_squared) {}

  void add(const FrameScores& frame) override {
    for (size_t i = 0; i < planes_.size(); ++i) errors_.at(i) += frame.sums(planes_[i].sums)->squared_error;
    ++frames_;
  }

  // As in libvmaf, a plane that was not measured gets minus infinity.
  void finish(ScoreTable& table) const override {
    for (size_t i = 0; i < errors_.size(); ++i) {
      table.set_aggregate(plane_key("apsnr", i),
                          i < planes_.size() ? decibels(i) : -std::numeric_limits<double>::infinity());
    }
  }

 private:
  double decibels(size_t plane) const {
    const double samples = planes_[plane].samples * static_cast<double>(frames_);
    const auto error = static_cast<double>(errors_.at(plane));
    return std::min(10 * (std::log10(peak_squared_) + std::log10(samples) - std::log10(error)),
                    std::ceil(10 * std::log10(2 * peak_squared_ * samples)));
  }

  std::vector<MeasuredPlane> planes_;
  double peak_squared_;
  // 64 bits would overflow within minutes of 16-bit video.
  std::array<__uint128_t, 3> errors_{};
  uint64_t frames_ = 0;
};

void plan(const OptionValues& values, Planner& planner) {
  const Options options = option_table().read(values);
  const Format& format = planner.format();
  const double peak = options.reduced_peak ? 255 << (format.depth - 8) : (1 << format.depth) - 1;
  const double peak_squared = peak * peak;

  std::vector<MeasuredPlane> planes;
  for (int index = 0; index < (options.chroma ? format.planes() : 1); ++index) {
    planner.require_size(1, index);
    const MeasuredPlane plane{planner.measure<SquaredErrorMeasure>({index}), samples_in(format, index)};
    const double ceiling = options.min_sse == 0
                               ? default_ceiling(format.depth)
                               : std::ceil(10 * std::log10(peak_squared / (options.min_sse / plane.samples)));
    const Key psnr_key = planner.key(plane_key("psnr", index));
    const Key mse_key = options.mse ? planner.key(plane_key("mse", index)) : Key();
    planner.finish([=](FrameScores& frame) {
      const double mse = static_cast<double>(frame.sums(plane.sums)->squared_error) / plane.samples;
      frame.set(psnr_key, std::min(10 * std::log10(peak_squared / std::max(mse, 1e-16)), ceiling));
      frame.set(mse_key, mse);
    });
    planes.push_back(plane);
  }
  if (options.apsnr)
    planner.summarize([=](int, int) { return std::make_unique<Apsnr>(planes, peak_squared); });
}

std::vector<Output> outputs() {
  std::vector<Output> all;
  for (size_t plane = 0; plane < 3; ++plane) {
    all.push_back({.log_name = plane_key("psnr", plane), .kind = Output::Kind::kDecibels});
    all.push_back(
        {.log_name = plane_key("mse", plane), .kind = Output::Kind::kSum, .better = Better::kLower});
  }
  return all;
}

void plan_float(const OptionValues& /*values*/, Planner& planner) {
  planner.finish([format = planner.format(), series = planner.measure<SquaredErrorMeasure>({}),
                  key = planner.key("float_psnr")](FrameScores& frame) {
    const auto error = static_cast<double>(frame.sums(series)->squared_error);
    frame.set(key, peak_decibels(error / samples_in(format), format.depth));
  });
}

}  // namespace

namespace metrics {

const Metric& psnr() {
  static const Metric metric{.name = "psnr",
                             .summary = "peak signal-to-noise ratio of each plane, in decibels",
                             .options = option_table().specs(),
                             .outputs = outputs(),
                             .every_frame = true,
                             .plan = plan};
  return metric;
}

const Metric& float_psnr() {
  static const Metric metric{.name = "float_psnr",
                             .summary = "peak signal-to-noise ratio of luma, in decibels",
                             .outputs = {{.log_name = "float_psnr", .kind = Output::Kind::kDecibels}},
                             .plan = plan_float};
  return metric;
}

}  // namespace metrics
}  // namespace lockstep
