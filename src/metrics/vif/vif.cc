// The options and outputs of `vif`, and its scores from the sums.
#include "metrics/vif/vif.h"

#include <fmt/format.h>

#include <array>
#include <string>
#include <vector>

#include "metrics/metric.h"
#include "metrics/vif/common.h"

namespace lockstep::vif {
namespace {

constexpr std::string_view kStem = "integer_vif";

struct Options {
  bool debug;
  bool enable_chroma;
  double gain_limit;
  bool skip_scale0;
};

const OptionTable<Options>& option_table() {
  static const OptionTable<Options> table{
      {&Options::debug, debug_option()},
      {&Options::enable_chroma,
       {.name = "enable_chroma",
        .fallback = false,
        .only_adds_outputs = true,
        .help = "also score Cb and Cr"}},
      {&Options::gain_limit, gain_limit_option()},
      {&Options::skip_scale0, skip_scale0_option()},
  };
  return table;
}

std::string chroma_name(int plane, int scale) {
  return fmt::format("{}_scale{}_{}", kStem, scale, plane == 1 ? "cb" : "cr");
}

std::vector<Output> outputs() {
  std::vector<Output> all = LumaOutputs::list(kStem, "VMAF_integer_feature_vif");
  for (const int plane : {1, 2}) {
    for (int scale = 0; scale < kScales; ++scale) all.push_back({chroma_name(plane, scale)});
  }
  return all;
}

// A flat pixel holds one bit, and loses a part of it that grows with the distorted picture's variance.
Fraction fraction_of(const ScaleSums& sums) {
  const auto flat_pixels = static_cast<double>(sums.flat_pixels);
  const double lost = static_cast<double>(sums.flat_variance) / 16384 / (255 * 255);
  return {static_cast<float>(static_cast<double>(sums.kept) / kLogUnit + (flat_pixels - lost)),
          static_cast<float>(static_cast<double>(sums.source) / kLogUnit + flat_pixels)};
}

constexpr MapLegend kLostInformation{
    .id = "lost_information",
    .label = "Lost information",
    .fault = "Information is lost",
    .about =
        "The share of the reference's visual information that VIF finds lost, at all but its finest scale.",
    .unit = "share lost",
    .noticeable = 0.25F,
    .full = 1};

// The finest scale is left out. It mostly measures grain, which nearly every encode loses everywhere.
Grid<float> draw_lost_information(double gain_limit, const HeatMap::Request& request) {
  constexpr int kFirstScale = 1;
  const Grid<Measure::Sums> sums = sums_by_cell({.first_scale = kFirstScale}, {gain_limit}, request.reference,
                                                request.distorted, request.cells);
  return {sums.width(), sums.height(), [&](int x, int y) {
            float kept = 0;
            for (int scale = kFirstScale; scale < kScales; ++scale) {
              const Fraction fraction = fraction_of(sums(x, y)[scale]);
              kept += fraction.numerator / fraction.denominator;
            }
            return std::max(1 - kept / (kScales - kFirstScale), 0.0F);
          }};
}

void plan_luma(const Options& options, Planner& planner) {
  planner.require_size(Measure::kMinSide);
  const int first_scale = options.skip_scale0 ? 1 : 0;
  const auto series = planner.measure<Measure>({.first_scale = first_scale}, {options.gain_limit});
  planner.offer_map({&kLostInformation, std::bind_front(draw_lost_information, options.gain_limit)});
  planner.finish([series,
                  luma = LumaOutputs(planner, kStem, first_scale, options.debug)](FrameScores& frame) {
    const Measure::Sums& sums = *frame.sums(series);
    luma.write(
        frame, [&](int scale) { return fraction_of(sums[scale]); },
        [](int /*scale*/, Fraction fraction) -> double { return fraction.numerator / fraction.denominator; });
  });
}

// Chroma always has all four scales, and divides in double where luma divides in float.
void plan_chroma(int plane, double gain_limit, Planner& planner) {
  planner.require_size(Measure::kMinSide, plane);
  const auto series = planner.measure<Measure>({.plane = plane}, {gain_limit});
  std::array<Key, kScales> keys;
  for (int scale = 0; scale < kScales; ++scale) keys[scale] = planner.key(chroma_name(plane, scale));
  planner.finish([series, keys](FrameScores& frame) {
    for (int scale = 0; scale < kScales; ++scale) {
      const Fraction fraction = fraction_of((*frame.sums(series))[scale]);
      frame.set(keys[scale], double{fraction.numerator} / fraction.denominator);
    }
  });
}

void plan(const OptionValues& values, Planner& planner) {
  const Options options = option_table().read(values);
  plan_luma(options, planner);
  if (!options.enable_chroma) return;
  for (const int plane : {1, 2}) plan_chroma(plane, options.gain_limit, planner);
}

void adapt(OptionValues& values, const Format& format) {
  if (format.chroma == Chroma::k400) values.reset("enable_chroma");
}

}  // namespace
}  // namespace lockstep::vif

namespace lockstep::metrics {

const Metric& vif() {
  static const Metric metric{.name = "vif",
                             .summary = "visual information fidelity at four scales, in fixed point",
                             .options = vif::option_table().specs(),
                             .outputs = vif::outputs(),
                             .plan = vif::plan,
                             .adapt = vif::adapt,
                             .fault = Metric::Fault{"Lost information (VIF)"}};
  return metric;
}

}  // namespace lockstep::metrics
