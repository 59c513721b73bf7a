// `butteraugli`: the greatest visible difference and its "3-norm", as in libjxl 0.12.
#include "metrics/butteraugli/butteraugli.h"

#include <fmt/format.h>

#include <cmath>

#include "core/arithmetic.h"
#include "metrics/metric.h"

namespace lockstep::butteraugli {

std::vector<float> border_gains(std::span<const float> taps, int size) {
  std::vector<float> gains(round_up(size, 32));
  for (int place = 0; place < size; ++place) {
    double sum = taps[0];
    for (int i = 1; i < std::ssize(taps); ++i)
      sum += (i <= place ? taps[i] : 0.0) + (place + i < size ? taps[i] : 0.0);
    gains[place] = static_cast<float>(1 / sum);
  }
  return gains;
}

namespace {

using Options = DistanceMapMeasure::Shared;

constexpr double kUsualWhite = 80;

const OptionTable<Options>& option_table() {
  static const OptionTable<Options> table{
      {&Options::white,
       {.name = "intensity_target",
        .fallback = kUsualWhite,
        .min = 1,
        .max = 10000,
        .in_key = false,
        .help = "the luminance of white in cd/m2; Av1an and Vship take 203"}},
      {[](Options& options) -> int& { return options.coding.yuv_matrix; }, colour::yuv_matrix_option()},
      {[](Options& options) -> std::string& { return options.coding.transfer; }, colour::transfer_option()}};
  return table;
}

// What libjxl calls the 3-norm is the mean of the norms 3, 6 and 12.
double mean_of_norms(const DistanceMapMeasure::Sums& sums, double pixels) {
  double total = 0;
  for (int i = 0; i < 3; ++i) total += std::pow(sums.powers[i] / pixels, 1.0 / (3 << i));
  return total / 3;
}

constexpr MapLegend kDistances{.id = "butteraugli",
                               .label = "Butteraugli",
                               .fault = "Butteraugli sees differences",
                               .about =
                                   "The visible difference from the reference. About 1 is just noticeable "
                                   "when flipping between the two.",
                               .unit = "distance",
                               .noticeable = 3,
                               .full = 12};

void plan(const OptionValues& values, Planner& planner) {
  planner.require_size(8);
  planner.require_size(/*side=*/1, /*plane=*/1);
  const Options options = option_table().read(values);
  const auto sums = planner.measure<DistanceMapMeasure>(options);
  planner.offer_map({&kDistances, std::bind_front(DistanceMapMeasure::heat_map, options)});
  const Key greatest = planner.key("butteraugli_max");
  const Key norm = planner.key("butteraugli_3norm");
  if (options.white != kUsualWhite || options.coding.transfer != "srgb") {
    for (const Key key : {greatest, norm})
      planner.set_conditions(
          key, fmt::format("intensity_target={:g}, transfer={}", options.white, options.coding.transfer));
  }
  const double pixels = static_cast<double>(planner.format().width) * planner.format().height;
  planner.finish([=](FrameScores& frame) {
    frame.set(greatest, frame.sums(sums)->greatest);
    frame.set(norm, mean_of_norms(*frame.sums(sums), pixels));
  });
}

}  // namespace
}  // namespace lockstep::butteraugli

namespace lockstep::metrics {

const Metric& butteraugli() {
  static const Metric metric{.name = "butteraugli",
                             .summary =
                                 "Butteraugli as in libjxl, the visible difference in SDR; 0 is none, and "
                                 "about 1 is just noticeable",
                             .options = lockstep::butteraugli::option_table().specs(),
                             .outputs = with_direction(Better::kLower, {{.log_name = "butteraugli_max"},
                                                                        {.log_name = "butteraugli_3norm"}}),
                             .tolerance = 2e-7,
                             .works_in_rgb = true,
                             .plan = lockstep::butteraugli::plan};
  return metric;
}

}  // namespace lockstep::metrics
