// `ssimulacra2`: SSIMULACRA 2.1 by Jon Sneyers, with the digits of libjxl 0.12 on AVX2. The weights are
// libjxl's: Copyright (c) the JPEG XL Project Authors, under the licence in NOTICE.
#include "metrics/ssimulacra2/ssimulacra2.h"

#include <algorithm>
#include <cmath>

#include "metrics/metric.h"

namespace lockstep::ssimulacra2 {

int count_levels(const Format& format) {
  int levels = 1;
  while (levels < kLevels && size_at(std::min(format.width, format.height), levels - 1) >= kSmallestSide)
    ++levels;
  return levels;
}

float strip_sum(std::array<float, kTotalsPerStrip> totals) {
  for (int count = kTotalsPerStrip / 2; count > 0; count /= 2) {
    for (int i = 0; i < count; ++i) totals[i] += totals[i + count];
  }
  return totals[0];
}

namespace {

constexpr Message kFewLevels{
    Severity::kNote, "few_levels",
    "ssimulacra2: a frame with a side of {side} pixels has fewer than six levels, so its scores do "
    "not compare with those of frames of 113x113 or more"};

// Each channel has a row for each level. A row weighs the means of the maps of structure, added edges and
// lost edges, and then their 4-norms.
constexpr double kWeights[kChannels * kLevels][kPowers]{
    // X
    {0, 0.0007376606707406586, 0, 0, 0.0007793481682867309, 0},
    {0, 0.0004371155730107379, 0, 1.1041726426657346, 0.00066284834129271, 0.00015231632783718752},
    {0, 0.0016406437456599754, 0, 1.8422455520539298, 11.441172603757666, 0},
    {0.0007989109436015163, 0.000176816438078653, 0, 1.8787594979546387, 10.94906990605142, 0},
    {0.0007289346991508072, 0.9677937080626833, 0, 0.00014003424285435884, 0.9981766977854967,
     0.00031949755934435053},
    {0.0004550992113792063, 0, 0, 0.0013648766163243398, 0, 0},
    // Y
    {0, 0, 0, 7.466890328078848, 0, 17.445833984131262},
    {0.0006235601634041466, 0, 0, 6.683678146179332, 0.00037724407979611296, 1.027889937768264},
    {225.20515300849274, 0, 0, 19.213238186143016, 0.0011401524586618361, 0.001237755635509985},
    {176.39317598450694, 0, 0, 24.43300999870476, 0.28520802612117757, 0.0004485436923833408},
    {0, 0, 0, 34.77906344483772, 44.835625328877896, 0},
    {0, 0, 0, 0, 0, 0},
    // B
    {0, 0.0008680556573291698, 0, 0, 0, 0},
    {0, 0.0005313191874358747, 0, 0.00016533814161379112, 0, 0},
    {0, 0, 0, 0.0004179171803251336, 0.0017290828234722833, 0},
    {0.0020827005846636437, 0, 0, 8.826982764996862, 23.19243343998926, 0},
    {95.1080498811086, 0.9863978034400682, 0.9834382792465353, 0.0012286405048278493, 171.2667255897307,
     0.9807858872435379},
    {0, 0, 0, 0.0005130064588990679, 0, 0.00010854057858411537}};

constexpr bool skips_only_zero_weights() {
  for (int row = 0; row < kChannels * kLevels; ++row) {
    for (int power = 0; power < kPowers; ++power) {
      if (!(power % 3 == 0 ? has_structure(row) : is_weighted(row)) && kWeights[row][power] != 0)
        return false;
    }
  }
  return true;
}
static_assert(skips_only_zero_weights());

double score(const ErrorMapMeasure::Sums& sums) {
  double weighted = 0;
  for (int row = 0; row < kChannels * kLevels; ++row) {
    for (int power = 0; power < kPowers; ++power) {
      const double mean = sums.means[row][power];
      weighted += kWeights[row][power] * (power < 3 ? mean : std::sqrt(std::sqrt(mean)));
    }
  }
  const double t = 0.9562382616834844 * weighted;
  const double z = 2.326765642916932 * t - 0.020884521182843837 * t * t + 6.248496625763138e-05 * t * t * t;
  return 100 - 10 * std::pow(z, 0.6276336467831387);
}

using Options = ErrorMapMeasure::Shared;

const OptionTable<Options>& option_table() {
  static const OptionTable<Options> table{
      {[](Options& options) -> int& { return options.coding.yuv_matrix; }, colour::yuv_matrix_option()},
      {[](Options& options) -> std::string& { return options.coding.transfer; }, colour::transfer_option()},
      {&Options::direct,
       {.name = "direct",
        .fallback = false,
        .help = "blur without libjxl's rounding noise, which is faster and rates clean frames higher"}}};
  return table;
}

constexpr MapLegend kLostPoints{.id = "ssimulacra2",
                                .label = "SSIMULACRA2",
                                .fault = "SSIMULACRA2 sees differences",
                                .about = "How far below 100 each part of the frame would score on its own.",
                                .unit = "points",
                                .noticeable = 40,
                                .full = 120};

Grid<float> draw_lost_points(const Options& options, const HeatMap::Request& request) {
  const Grid<ErrorMapMeasure::Sums> sums = ErrorMapMeasure::sums_by_cell(options, request);
  return {sums.width(), sums.height(), [&](int x, int y) { return 100 - score(sums(x, y)); }};
}

void plan(const OptionValues& values, Planner& planner) {
  const Format& format = planner.format();
  planner.require_size(kSmallestSide);
  planner.require_size(/*side=*/1, /*plane=*/1);
  if (count_levels(format) < kLevels)
    planner.warn(diagnose(kFewLevels, std::min(format.width, format.height)));
  const Options options = option_table().read(values);
  const auto sums = planner.measure<ErrorMapMeasure>(options);
  planner.offer_map({&kLostPoints, std::bind_front(draw_lost_points, options)});
  const Key key = planner.key("ssimulacra2");
  if (options.coding.transfer != "srgb") planner.set_conditions(key, "transfer=" + options.coding.transfer);
  planner.finish([=](FrameScores& frame) { frame.set(key, score(*frame.sums(sums))); });
}

}  // namespace
}  // namespace lockstep::ssimulacra2

namespace lockstep::metrics {

const Metric& ssimulacra2() {
  static const Metric metric{
      .name = "ssimulacra2",
      .summary = "SSIMULACRA 2.1 as in libjxl, a perceptual score for SDR; 100 for equal frames",
      .options = lockstep::ssimulacra2::option_table().specs(),
      .outputs = {{.log_name = "ssimulacra2"}},
      .works_in_rgb = true,
      .plan = lockstep::ssimulacra2::plan};
  return metric;
}

}  // namespace lockstep::metrics
