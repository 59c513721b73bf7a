// The options and outputs of `float_vif`, and its scores from the sums.
#include "metrics/float_vif/float_vif.h"

#include <algorithm>
#include <array>
#include <string>
#include <string_view>

#include "metrics/float_vif/weights.h"
#include "metrics/gaussian.h"
#include "metrics/metric.h"

namespace lockstep::float_vif {
namespace {

constexpr std::string_view kStem = "vif";

struct Options {
  bool debug;
  double gain_limit;
  double kernel_scale;
  double prescale;
  std::string resampler;
  // No option sets a least score for scale 0.
  std::array<double, kScales> least_scores;
  double noise_variance;
  bool skip_scale0;
};

OptionTable<Options>::Row least_score_row(int scale, std::string_view name, std::string_view alias) {
  return {[scale](Options& options) -> double& { return options.least_scores[scale]; },
          {.name = name, .alias = alias, .fallback = 0.0, .max = 1, .help = "the least score of that scale"}};
}

const OptionTable<Options>& option_table() {
  static const OptionTable<Options> table{
      {&Options::debug, vif::debug_option()},
      {&Options::gain_limit, vif::gain_limit_option()},
      {&Options::kernel_scale, kernel_scale_option("vif_kernelscale")},
      {&Options::prescale,
       {.name = "vif_prescale",
        .alias = "ps",
        .fallback = 1.0,
        .min = 0.1,
        .max = 4,
        .help = "resizes both pictures by this factor first",
        .sweep = {.values = {"0.1", "0.5", "1.3", "4"}}}},
      {&Options::resampler,
       {.name = "vif_prescale_method",
        .alias = "pm",
        .fallback = std::string(kResamplerNames[0]),
        .choices = {kResamplerNames.begin(), kResamplerNames.end()},
        .help = "how vif_prescale resizes",
        .sweep = {.beside = {{"vif_prescale", "1.3"}}}}},
      least_score_row(1, "vif_scale1_min_val", "s1miv"),
      least_score_row(2, "vif_scale2_min_val", "s2miv"),
      least_score_row(3, "vif_scale3_min_val", "s3miv"),
      {&Options::noise_variance,
       {.name = "vif_sigma_nsq",
        .alias = "snsq",
        .fallback = 2.0,
        .max = 5,
        .help = "the variance of the eye's own noise, in squared 8-bit steps",
        .sweep = {.values = {"0", "1e-40", "0.3", "5"}}}},
      {&Options::skip_scale0, vif::skip_scale0_option()},
  };
  return table;
}

void check(const OptionValues& values) {
  check_kernel_scale("vif_kernelscale", option_table().read(values).kernel_scale);
}

// Each level of the pyramid must be larger than its filter's radius.
int least_side(float kernel_scale) {
  int side = 0;
  for (int scale = 0; scale < kScales; ++scale) {
    side = std::max(side, (Gaussian(scale, kernel_scale).radius + 1) << scale);
  }
  return side;
}

void require_size(const Measure::Shared& shared, const Planner& planner) {
  const int side = least_side(shared.kernel_scale);
  if (!shared.prescales(planner.format())) return planner.require_size(side);
  check_prescaled_size("vif_prescale", "frames", shared.width, shared.height, side);
  // The Lanczos filter mirrors four samples at each edge.
  if (shared.resampler == Resampler::kLanczos4) planner.require_size(5);
}

Measure::Shared shared_of(const Options& options, const Format& format) {
  Measure::Shared shared{.width = prescaled_size(format.width, options.prescale),
                         .height = prescaled_size(format.height, options.prescale),
                         .kernel_scale = static_cast<float>(options.kernel_scale),
                         .noise_variance = options.noise_variance,
                         .first_scale = options.skip_scale0 ? 1 : 0};
  if (shared.prescales(format)) shared.resampler = resampler_named(options.resampler);
  return shared;
}

void plan(const OptionValues& values, Planner& planner) {
  const Options options = option_table().read(values);
  const Measure::Shared shared = shared_of(options, planner.format());
  require_size(shared, planner);
  const auto series = planner.measure<Measure>(shared, {static_cast<float>(options.gain_limit)});
  const vif::LumaOutputs outputs(planner, kStem, shared.first_scale, options.debug);
  planner.finish([series, outputs, least = options.least_scores](FrameScores& frame) {
    outputs.write(
        frame, [&](int scale) { return (*frame.sums(series))[scale]; },
        [&](int scale, Fraction fraction) {
          const double score = double{fraction.numerator} / fraction.denominator;
          return scale > 0 ? std::max(score, least[scale]) : score;
        });
  });
}

}  // namespace
}  // namespace lockstep::float_vif

namespace lockstep::metrics {

const Metric& float_vif() {
  static const Metric metric{.name = "float_vif",
                             .summary = "visual information fidelity at four scales, in floating point",
                             .options = float_vif::option_table().specs(),
                             .outputs = vif::LumaOutputs::list(float_vif::kStem, "VMAF_feature_vif"),
                             .tolerance = 1e-5,
                             .plan = float_vif::plan,
                             .check = float_vif::check,
                             .fault = Metric::Fault{"Lost information (VIF)"}};
  return metric;
}

}  // namespace lockstep::metrics
