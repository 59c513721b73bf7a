// The options of float_adm, and its formulas where they differ from those of adm.
#include "metrics/float_adm/float_adm.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace lockstep::float_adm {
namespace {

struct Options : adm::CommonOptions {
  double exponent;
  int bypass_masking;
  bool harmonic_mix;
  int scale_without_aim;
  // A negative weight leaves the one that adm_csf_mode gives.
  adm::Weights<double> own_weights;
};

using Row = OptionTable<Options>::Row;

Row weight_row(std::string_view name, int scale, bool diagonal) {
  const auto locate = [=](Options& options) -> double& {
    return diagonal ? options.own_weights[scale].diagonal : options.own_weights[scale].straight;
  };
  return {locate,
          {.name = name,
           .alias = name.substr(std::string_view("adm_").size()),
           .fallback = -1.0,
           .min = -1,
           .max = 10,
           .help = diagonal ? "diagonal weight of this scale; negative keeps the mode's"
                            : "horizontal and vertical weight of this scale; negative keeps the mode's",
           .sweep = {.values = {"0", "0.07", "10"}}}};
}

const OptionTable<Options>& table() {
  static const OptionTable<Options> kTable = [] {
    adm::ViewerSpecs viewer;
    viewer.csf_mode.max = 9;
    viewer.csf_mode.help = "contrast sensitivity: 1 Barten, 2 Mannos and Sakrison, any other Watson";
    viewer.csf_mode.sweep.values = {"1", "2", "9"};
    viewer.display_height.alias = "rdf";
    return adm::option_table<Options>(
        viewer,
        Row(&Options::exponent, {.name = "adm_p_norm",
                                 .alias = "apn",
                                 .fallback = 3.0,
                                 .min = 1,
                                 .max = 20,
                                 .help = "exponent with which each band and the noise are pooled",
                                 .sweep = {.values = {"1", "2", "3.56", "10.5", "20"}}}),
        Row(&Options::bypass_masking, {.name = "adm_bypass_cm",
                                       .alias = "bcm",
                                       .fallback = 0,
                                       .min = 0,
                                       .max = 1,
                                       .help = "1 drops the masking threshold from adm2 and aim"}),
        Row(&Options::harmonic_mix, {.name = "adm_adm3_apply_hm",
                                     .alias = "aah",
                                     .fallback = false,
                                     .help = "make adm3 the harmonic mean of adm2 and aim"}),
        Row(&Options::scale_without_aim, {.name = "adm_skip_aim_scale",
                                          .alias = "sasc",
                                          .fallback = -1,
                                          .min = 0,
                                          .max = 3,
                                          .help = "a scale to leave out of aim; none by default"}),
        weight_row("adm_f1s0", 0, /*diagonal=*/false), weight_row("adm_f1s1", 1, /*diagonal=*/false),
        weight_row("adm_f1s2", 2, /*diagonal=*/false), weight_row("adm_f1s3", 3, /*diagonal=*/false),
        weight_row("adm_f2s0", 0, /*diagonal=*/true), weight_row("adm_f2s1", 1, /*diagonal=*/true),
        weight_row("adm_f2s2", 2, /*diagonal=*/true), weight_row("adm_f2s3", 3, /*diagonal=*/true));
  }();
  return kTable;
}

adm::Weights<float> weights_of(const Options& options) {
  adm::Weights<float> weights = options.csf_mode == 1   ? adm::barten_weights(options)
                                : options.csf_mode == 2 ? adm::mannos_weights(options)
                                                        : adm::watson_weights(options);
  for (int scale = 0; scale < kScales; ++scale) {
    const auto [straight, diagonal] = options.own_weights[scale];
    if (straight >= 0) weights[scale].straight = static_cast<float>(straight);
    if (diagonal >= 0) weights[scale].diagonal = static_cast<float>(diagonal);
  }
  return weights;
}

double aim_of(const adm::Totals& totals, const Options& options) {
  if (totals.all.reference == 0) return 0;
  double added = 0;
  double reference = 0;
  for (int scale = 0; scale < kScales; ++scale) {
    if (scale == options.scale_without_aim) continue;
    added += totals.scales[scale].added;
    reference += totals.scales[scale].reference;
  }
  return added < reference ? added / reference : 1;
}

const std::vector<Output>& outputs() {
  static const std::vector<Output> kOutputs = [] {
    std::vector<Output> list = adm::list_outputs("", "VMAF_feature_", /*known_to_models=*/3 + kScales);
    // As in libvmaf, the key of this one output never gets a suffix.
    std::ranges::find(list, "adm", &Output::log_name)->takes_suffix = false;
    return list;
  }();
  return kOutputs;
}

void plan(const OptionValues& values, Planner& planner) {
  const Options options = table().read(values);
  planner.require_size(adm::kMinSide);
  const Format format = planner.format();
  const Measure::Shared shared{.first_scale = options.skip_scale0 ? 1 : 0,
                               .exponent = static_cast<float>(options.exponent),
                               .weights = weights_of(options)};
  const Measure::Variant variant{.gain_limit = static_cast<float>(options.gain_limit),
                                 .mask_share = options.bypass_masking != 0 ? 0 : kMaskShare};
  const Geometry geometry = adm::geometry_of(format, shared.first_scale);
  const auto series = planner.measure<Measure>(shared, variant);
  const adm::Columns columns(planner, outputs(), options);
  const auto root = [inverse = double{static_cast<float>(1 / options.exponent)}](double sum) {
    return static_cast<float>(std::pow(sum, inverse));
  };

  planner.finish([=](FrameScores& frame) {
    std::array<adm::Pooled, kScales> pooled;
    for (int scale = shared.first_scale; scale < kScales; ++scale) {
      pooled[scale] = adm::pool((*frame.sums(series))[scale], geometry[scale], options, root);
    }
    const adm::Totals totals(pooled, format);
    const double adm2 = totals.adm2();
    const double aim = aim_of(totals, options);
    columns.write(
        frame, totals, aim,
        options.harmonic_mix ? 2 * adm2 * aim / (adm2 + aim) : adm::weighted_mix(adm2, aim, options));
  });
}

}  // namespace

// A coefficient is below 2^21, so with weights below 2^9 the cubes of 2^26 of them still fit a float.
Scaling::Scaling(const Measure::Shared& shared, int scale, int depth) {
  const auto [straight, diagonal] = shared.weights[scale];
  int bits = 0;
  std::frexp(std::max(straight, diagonal), &bits);
  weights = {std::ldexp(straight, 9 - bits), std::ldexp(diagonal, 9 - bits)};
  shift = bits - 9 - (depth - 8);
}

double Scaling::of_cubes(double sum) const { return std::ldexp(sum, 3 * shift); }

float leading_part(float exponent) {
  return std::bit_cast<float>(std::bit_cast<uint32_t>(exponent) & ~0xFFFU);
}

}  // namespace lockstep::float_adm

namespace lockstep::metrics {

const Metric& float_adm() {
  static const Metric kMetric{.name = "float_adm",
                              .summary = "detail that is lost and detail that is added, in floating point",
                              .options = float_adm::table().specs(),
                              .outputs = float_adm::outputs(),
                              .tolerance = 5e-6,
                              .plan = float_adm::plan,
                              .fault = Metric::Fault{"Lost detail (ADM)"}};
  return kMetric;
}

}  // namespace lockstep::metrics
