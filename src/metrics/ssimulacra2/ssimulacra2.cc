// `ssimulacra2`, as VMAFx computes it. libjxl's digits differ, and so do its levels below 225x225.
#include "metrics/ssimulacra2/ssimulacra2.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "metrics/metric.h"

namespace lockstep::ssimulacra2 {

std::vector<Size> level_sizes(const Format& format) {
  std::vector<Size> sizes;
  for (Size size{format.width, format.height};
       sizes.size() < kLevels && std::min(size.width, size.height) >= kSmallestSide;
       size = {(size.width + 1) / 2, (size.height + 1) / 2}) {
    sizes.push_back(size);
  }
  return sizes;
}

// The limited range's constants are those of 8 bits at every depth.
Matrix matrix_for(int choice, const Format& format) {
  const bool limited = choice < 2;
  const auto [red, green, blue] =
      choice % 2 == 0 ? std::array{0.2126F, 0.7152F, 0.0722F} : std::array{0.299F, 0.587F, 0.114F};
  return {.scale = 1 / static_cast<float>((1 << format.depth) - 1),
          .black = limited ? 16.0F / 255 : 0,
          .luma_span = limited ? 255.0F / 219 : 1,
          .chroma_span = limited ? 255.0F / 224 : 1,
          .red_from_cr = 2 * (1 - red),
          .green_from_cb = 2 * blue * (1 - blue) / green,
          .green_from_cr = 2 * red * (1 - red) / green,
          .blue_from_cb = 2 * (1 - blue)};
}

std::span<const float> srgb_curve() {
  static const auto curve = [] {
    std::array<float, 1025> values{};
    for (size_t i = 0; i < values.size(); ++i) {
      const double t = std::min(static_cast<double>(i) / 1023, 1.0);
      values[i] = static_cast<float>(t <= 0.04045 ? t / 12.92 : std::pow((t + 0.055) / 1.055, 2.4));
    }
    return values;
  }();
  return curve;
}

double total_of_columns(std::span<const float> columns) {
  double total = 0;
  for (size_t left = 0; left < columns.size(); left += kColumnsPerTally) {
    std::array<float, kColumnsPerTally> sums{};
    std::copy_n(&columns[left], std::min(sums.size(), columns.size() - left), sums.begin());
    for (int count = kColumnsPerTally / 2; count > 0; count /= 2) {
      for (int i = 0; i < count; ++i) sums[i] += sums[i + count];
    }
    total += sums[0];
  }
  return total;
}

namespace {

// By level: the means of structure, added and lost, then their 4-norms.
constexpr double kWeights[kChannels][kLevels][kPowers]{
    // Y
    {{0, 0, 0, 7.466890328078848, 0, 17.445833984131262},
     {0.0006235601634041466, 0, 0, 6.683678146179332, 0.00037724407979611296, 1.027889937768264},
     {225.20515300849274, 0, 0, 19.213238186143016, 0.0011401524586618361, 0.001237755635509985},
     {176.39317598450694, 0, 0, 24.43300999870476, 0.28520802612117757, 0.0004485436923833408},
     {0, 0, 0, 34.77906344483772, 44.835625328877896, 0},
     {0, 0, 0, 0, 0, 0}},
    // X
    {{0, 0.0007376606707406586, 0, 0, 0.0007793481682867309, 0},
     {0, 0.0004371155730107379, 0, 1.1041726426657346, 0.00066284834129271, 0.00015231632783718752},
     {0, 0.0016406437456599754, 0, 1.8422455520539298, 11.441172603757666, 0},
     {0.0007989109436015163, 0.000176816438078653, 0, 1.8787594979546387, 10.94906990605142, 0},
     {0.0007289346991508072, 0.9677937080626833, 0, 0.00014003424285435884, 0.9981766977854967,
      0.00031949755934435053},
     {0.0004550992113792063, 0, 0, 0.0013648766163243398, 0, 0}},
    // B
    {{0, 0.0008680556573291698, 0, 0, 0, 0},
     {0, 0.0005313191874358747, 0, 0.00016533814161379112, 0, 0},
     {0, 0, 0, 0.0004179171803251336, 0.0017290828234722833, 0},
     {0.0020827005846636437, 0, 0, 8.826982764996862, 23.19243343998926, 0},
     {95.1080498811086, 0.9863978034400682, 0.9834382792465353, 0.0012286405048278493, 171.2667255897307,
      0.9807858872435379},
     {0, 0, 0, 0.0005130064588990679, 0, 0.00010854057858411537}}};

constexpr bool skips_only_zero_weights() {
  for (int channel = 0; channel < kChannels; ++channel) {
    for (int level = 0; level < kLevels; ++level) {
      for (int power = 0; power < kPowers; ++power) {
        const bool computed = is_weighted(level, channel) && (power % 3 > 0 || has_structure(level, channel));
        if (!computed && kWeights[channel][level][power] != 0) return false;
      }
    }
  }
  return true;
}
static_assert(skips_only_zero_weights());

double score(const ErrorMapMeasure::Sums& sums, std::span<const Size> sizes) {
  double weighted = 0;
  for (size_t level = 0; level < sizes.size(); ++level) {
    for (int channel = 0; channel < kChannels; ++channel) {
      for (int power = 0; power < kPowers; ++power) {
        const double mean = sums.powers[level][channel][power] / sizes[level].width / sizes[level].height;
        weighted += kWeights[channel][level][power] * (power < 3 ? mean : std::sqrt(std::sqrt(mean)));
      }
    }
  }
  const double t = 0.9562382616834844 * weighted;
  const double z = 2.326765642916932 * t - 0.020884521182843837 * t * t + 6.248496625763138e-05 * t * t * t;
  return 100 - 10 * std::pow(z, 0.6276336467831387);
}

const OptionTable<ErrorMapMeasure::Shared>& option_table() {
  static const OptionTable<ErrorMapMeasure::Shared> table{
      {&ErrorMapMeasure::Shared::matrix,
       {.name = "yuv_matrix",
        .fallback = 0,
        .max = 3,
        .in_key = false,
        .help = "0: BT.709 limited, 1: BT.601 limited, 2: BT.709 full, 3: BT.601 full",
        .sweep = {.values = {"1", "2", "3"}}}}};
  return table;
}

void plan(const OptionValues& values, Planner& planner) {
  planner.require_size(kSmallestSide);
  planner.require_size(1, 1);
  const auto sums = planner.measure<ErrorMapMeasure>(option_table().read(values));
  const Key key = planner.key("ssimulacra2");
  planner.finish([=, sizes = level_sizes(planner.format())](FrameScores& frame) {
    frame.set(key, score(*frame.sums(sums), sizes));
  });
}

}  // namespace
}  // namespace lockstep::ssimulacra2

namespace lockstep::metrics {

const Metric& ssimulacra2() {
  static const Metric metric{
      .name = "ssimulacra2",
      .summary = "SSIMULACRA 2, a perceptual score in XYB colour; 100 for equal frames",
      .options = lockstep::ssimulacra2::option_table().specs(),
      .outputs = {{.log_name = "ssimulacra2"}},
      .plan = lockstep::ssimulacra2::plan};
  return metric;
}

}  // namespace lockstep::metrics
