// The options of adm, its fixed-point weights, and the scaling of its sums.
#include "metrics/adm/adm.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/arithmetic.h"
#include "core/fail.h"

namespace lockstep::adm {
namespace {

// The fixed-point ranges were chosen for this product of viewing distance and display height. Below it, the
// weights would grow too large.
constexpr double kNearestView = 3 * 1080;

struct Options : CommonOptions {
  bool skip_aim;
};

const OptionTable<Options>& table() {
  static const OptionTable<Options> kTable = [] {
    ViewerSpecs viewer;
    viewer.csf_mode.max = 3;
    viewer.csf_mode.help = "contrast sensitivity: 0 Watson, 1 Barten, 2 and 3 tables for common displays";
    viewer.csf_mode.sweep.values = {"1", "2", "3"};
    viewer.view_distance.sweep.values = {"4.74", "24"};
    viewer.display_height.alias = "rdh";
    viewer.display_height.sweep.values = {"2160", "4320"};
    return option_table<Options>(
        viewer, OptionTable<Options>::Row(&Options::skip_aim, {.name = "adm_skip_aim",
                                                               .fallback = false,
                                                               .in_key = false,
                                                               .help = "save time by taking aim as 0"}));
  }();
  return kTable;
}

Weights<float> real_weights(const Options& options) {
  if (options.view_distance * options.display_height < kNearestView) {
    fail("adm_norm_view_dist times adm_ref_display_height must be at least {:g}, not {:g}", kNearestView,
         options.view_distance * options.display_height);
  }
  if (options.csf_mode == 0) return watson_weights(options);
  return options.csf_mode == 1 ? barten_weights(options) : tabulated_weights(options);
}

// Converts the weights to fixed point. They are not yet wrapped to the 16 or 32 bits that the measure has for
// them.
Weights<uint64_t> fixed_weights(const Weights<float>& real, const Options& options) {
  const auto fixed = [](float weight, int bits) {
    return static_cast<uint64_t>(std::ldexp(double{weight}, bits));
  };
  Weights<uint64_t> weights{};
  weights[0] = {fixed(real[0].straight, 21), fixed(real[0].diagonal, 23)};
  for (int scale = 1; scale < kScales; ++scale) {
    weights[scale] = {fixed(real[scale].straight, 32), fixed(real[scale].diagonal, 32)};
  }
  // libvmaf has literals for its default viewer, and they are not quite what the formula gives.
  if (options.csf_mode == 0 &&
      std::abs(options.view_distance * options.display_height - kNearestView) < 1e-8) {
    weights[0] = {36453, 49417};
  }
  return weights;
}

// Returns whether some picture could make the square of a weighted magnitude overflow 32 bits.
bool square_can_wrap(uint64_t weight, int scale, int band) {
  const double magnitude = std::ldexp(static_cast<double>(weight) * band_limit(scale), scale == 0 ? 0 : -28);
  return magnitude * magnitude >= std::ldexp(1, 31 + square_shift(scale, band));
}

constexpr Message kWeightsOverflow{
    Severity::kError, "weights_overflow",
    "adm: with adm_csf_scale={scale:g} and adm_csf_diag_scale={diagonal_scale:g} the weights overflow fixed "
    "point, so the scores mean nothing. Give the usual adm_csf_scale=0.002893:adm_csf_diag_scale=0.001586, "
    "or use float_adm, which accepts any weights"};

Measure::Variant variant_of(const Weights<float>& real, const Options& options, Planner& planner) {
  Measure::Variant variant{.gain_limit = options.gain_limit};
  const Weights<uint64_t> weights = fixed_weights(real, options);
  bool wraps = false;
  for (int scale = options.skip_scale0 ? 1 : 0; scale < kScales; ++scale) {
    const uint64_t largest =
        scale == 0 ? std::numeric_limits<uint16_t>::max() : std::numeric_limits<uint32_t>::max();
    const auto [straight, diagonal] = weights[scale];
    variant.weights[scale] = {static_cast<uint32_t>(straight & largest),
                              static_cast<uint32_t>(diagonal & largest)};
    wraps = wraps || std::max(straight, diagonal) > largest || square_can_wrap(straight, scale, /*band=*/0) ||
            square_can_wrap(diagonal, scale, /*band=*/2);
  }
  if (wraps) planner.warn(diagnose(kWeightsOverflow, options.csf_scale, options.csf_diagonal_scale));
  return variant;
}

Energies<float> real_energies(const Energies<uint64_t>& sums, const BandWeights<float>& weights,
                              const SumShifts& shifts, int scale) {
  static constexpr std::array<int, kScales> kReferenceUnit{18, 32, 27, 23};

  Energies<float> energies{};
  for (int band = 0; band < 3; ++band) {
    const auto masked = [&](uint64_t bits) {
      const auto sum = static_cast<int64_t>(bits);
      const double rounded = scale == 0 ? static_cast<double>(sum) : static_cast<float>(sum);
      const int lost = cube_shift(scale, band, shifts.width_bits) + shifts.masked_row;
      return static_cast<float>(std::ldexp(rounded, lost - kMaskedCubeBits[scale][band]));
    };
    energies.restored[band] = masked(sums.restored[band]);
    energies.added[band] = masked(sums.added[band]);
    const double unweighted =
        std::ldexp(static_cast<double>(sums.reference[band]),
                   shifts.reference_cube + shifts.reference_row - kReferenceUnit[scale]);
    energies.reference[band] = static_cast<float>(unweighted * std::pow(double{weights[band]}, 3));
  }
  return energies;
}

// std::cbrt would round differently from libvmaf.
float cube_root(double value) { return std::pow(static_cast<float>(value), 1.0F / 3); }

const std::vector<Output>& outputs() {
  static const std::vector<Output> kOutputs =
      list_outputs("integer_", "VMAF_integer_feature_", /*known_to_models=*/3);
  return kOutputs;
}

constexpr MapLegend kLostDetail{
    .id = "lost_detail",
    .label = "Lost detail",
    .fault = "Detail is lost",
    .about =
        "The share of the reference's edges and texture that ADM finds gone, or hidden by artefacts, "
        "at all but its finest scale.",
    .unit = "share lost",
    .noticeable = 0.15F,
    .full = 0.6F};

void check(const OptionValues& values) { real_weights(table().read(values)); }

void plan(const OptionValues& values, Planner& planner) {
  const Options options = table().read(values);
  planner.require_size(kMinSide);
  const Format format = planner.format();
  const Weights<float> weights = real_weights(options);
  const Measure::Shared shared{.first_scale = options.skip_scale0 ? 1 : 0, .aim = !options.skip_aim};
  const Geometry geometry = geometry_of(format, shared.first_scale);
  const Measure::Variant variant = variant_of(weights, options, planner);
  const auto series = planner.measure<Measure>(shared, variant);
  // The map leaves out the finest scale, which would take three quarters of its time, and counts for little.
  planner.offer_map({&kLostDetail, std::bind_front(lost_detail, Measure::Shared{.first_scale = 1}, variant,
                                                   options.noise_weight)});
  const Columns columns(planner, outputs(), options);

  planner.finish([=](FrameScores& frame) {
    const Measure::Sums& sums = *frame.sums(series);
    std::array<Pooled, kScales> pooled;
    for (int scale = shared.first_scale; scale < kScales; ++scale) {
      const auto energies =
          real_energies(sums[scale], weights[scale], SumShifts(geometry[scale], scale), scale);
      pooled[scale] = pool(energies, geometry[scale], options, cube_root);
    }
    const Totals totals(pooled, format);
    const double aim = totals.all.reference == 0 ? 0 : totals.all.added / totals.all.reference;
    columns.write(frame, totals, aim, weighted_mix(totals.adm2(), aim, options));
  });
}

}  // namespace

SumShifts::SumShifts(const Scale& geometry, int scale)
    : width_bits(ceil_log2(geometry.x.size)),
      masked_row(ceil_log2(geometry.y.size)),
      reference_cube(scale == 0 ? 0 : ceil_log2(geometry.x.core.size())),
      reference_row(scale == 0 ? std::max(0, ceil_log2(geometry.core_area()) - 20)
                               : ceil_log2(geometry.y.core.size())) {}

}  // namespace lockstep::adm

namespace lockstep::metrics {

const Metric& adm() {
  static const Metric kMetric{.name = "adm",
                              .summary = "detail that is lost and detail that is added, in fixed point",
                              .options = adm::table().specs(),
                              .outputs = adm::outputs(),
                              .plan = adm::plan,
                              .check = adm::check,
                              .fault = Metric::Fault{"Lost detail (ADM)"}};
  return kMetric;
}

}  // namespace lockstep::metrics
