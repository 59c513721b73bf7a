// The options and outputs of `speed_chroma` and `speed_temporal`, and their scores from the distances.
#include "metrics/speed/speed.h"

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "metrics/metric.h"
#include "metrics/speed/model.h"

namespace lockstep::speed {
namespace {

// A plane must have this side to hold one block after shrinking.
constexpr int kLeastSide = kShrink * kPatchSide;

struct Options {
  double kernel_scale;
  double ceiling;
  double floor;
  double prescale;
  std::string resampler;
  double noise_variance;
  bool minus_reference;
  int weighting;
};

using Table = OptionTable<Options>;

Table make_table(const Table::Row& own, std::string_view ceiling_idle_because) {
  return {{&Options::kernel_scale, kernel_scale_option("speed_kernelscale")},
          {&Options::ceiling,
           {.name = "speed_max_val",
            .alias = "mxv",
            .fallback = 1000.0,
            .max = 1000,
            .help = ceiling_idle_because.empty() ? "the greatest score" : "changes only the key",
            .sweep = {.values = {"0", "5"}, .idle_because = ceiling_idle_because}}},
          {&Options::floor,
           {.name = "speed_nn_floor",
            .alias = "nnf",
            .fallback = 0.0,
            .max = 1,
            .help = "ignores blocks with less entropy than noise of 1 + this times speed_sigma_nn",
            .sweep = {.values = {"0.1", "1"}}}},
          {&Options::prescale,
           {.name = "speed_prescale",
            .alias = "ps",
            .fallback = 1.0,
            .min = 0.1,
            .max = 4,
            .help = "resizes both planes by this factor first",
            .sweep = {.values = {"0.1", "0.48", "0.8", "1.7"}}}},
          {&Options::resampler,
           {.name = "speed_prescale_method",
            .alias = "psm",
            .fallback = std::string(kResamplerNames[0]),
            .choices = {kResamplerNames.begin(), kResamplerNames.end()},
            .help = "how speed_prescale resizes",
            .sweep = {.beside = {{"speed_prescale", "1.05"}}}}},
          {&Options::noise_variance,
           {.name = "speed_sigma_nn",
            .alias = "snn",
            .fallback = 0.29,
            .min = 0.1,
            .max = 2,
            .help = "the variance of the eye's own noise, in squared 8-bit steps",
            .sweep = {.values = {"0.1", "2"}}}},
          own};
}

const Table& chroma_table() {
  static const Table table =
      make_table({&Options::weighting,
                  {.name = "speed_weight_var_mode",
                   .alias = "wvm",
                   .fallback = 0,
                   .max = 6,
                   .help = "which blend of the two blocks' energies weights their entropies",
                   .sweep = {.values = {"1", "2", "3", "4", "5", "6"}}}},
                 "");
  return table;
}

const Table& temporal_table() {
  static const Table table = make_table(
      {&Options::minus_reference,
       {.name = "speed_use_ref_diff",
        .alias = "urd",
        .fallback = false,
        .help = "take the distorted video's change from its earlier frame to the reference's frame"}},
      "libvmaf never clips this score");
  return table;
}

// Both option tables begin with speed_kernelscale.
void check(const OptionValues& values) {
  check_kernel_scale(values.specs()[0].name, std::get<double>(values[0]));
}

Comparison::Shared shared_of(const Options& options, int plane, const Planner& planner) {
  const Format& format = planner.format();
  Comparison::Shared shared{.plane = plane,
                            .width = prescaled_size(format.plane_width(plane), options.prescale),
                            .height = prescaled_size(format.plane_height(plane), options.prescale),
                            .kernel_scale = static_cast<float>(options.kernel_scale),
                            .noise_variance = static_cast<float>(options.noise_variance),
                            .minus_reference = options.minus_reference};
  if (!shared.prescales(format)) {
    planner.require_size(kLeastSide, plane);
    return shared;
  }
  check_prescaled_size("speed_prescale", plane == 0 ? "frames" : "chroma planes", shared.width, shared.height,
                       kLeastSide);
  if (std::abs(options.prescale - 1) >= 1e-3) shared.resampler = resampler_named(options.resampler);
  return shared;
}

template <class M>
Series<Comparison::Sums> measure(const Options& options, int plane, Planner& planner) {
  return planner.measure<M>(shared_of(options, plane, planner), {options.floor, options.weighting});
}

constexpr std::array<std::string_view, 3> kChromaKeys{"speed_chroma_u", "speed_chroma_v", "speed_chroma_uv"};

void plan_chroma(const OptionValues& values, Planner& planner) {
  const Options options = chroma_table().read(values);
  const auto series = measure<ChromaMeasure>(options, /*plane=*/1, planner);
  std::array<Key, kChromaKeys.size()> keys;
  for (size_t i = 0; i < keys.size(); ++i) keys[i] = planner.key(kChromaKeys[i]);
  planner.finish([series, keys, ceiling = options.ceiling](FrameScores& frame) {
    const auto& [u, v] = *frame.sums(series);
    const float mean = (u.value + v.value) / static_cast<float>(std::max(u.exists + v.exists, 1U));
    const std::array scores{u.value, v.value, mean};
    for (size_t i = 0; i < keys.size(); ++i) frame.set(keys[i], std::min<double>(scores[i], ceiling));
  });
}

void plan_temporal(const OptionValues& values, Planner& planner) {
  const auto series = measure<TemporalMeasure>(temporal_table().read(values), /*plane=*/0, planner);
  planner.finish([series, key = planner.key("speed_temporal")](FrameScores& frame) {
    const Comparison::Sums* sums = frame.sums(series);
    frame.set(key, sums != nullptr ? sums->front().value : 0);
  });
}

std::vector<Output> chroma_outputs() {
  std::vector<Output> all;
  all.reserve(kChromaKeys.size());
  for (const std::string_view key : kChromaKeys) {
    all.push_back({std::string(key), std::string("Speed_chroma_feature_").append(key).append("_score")});
  }
  return all;
}

}  // namespace
}  // namespace lockstep::speed

namespace lockstep::metrics {

const Metric& speed_chroma() {
  static const Metric metric{.name = "speed_chroma",
                             .summary = "SpEED: the difference of local entropies in Cb and Cr",
                             .options = speed::chroma_table().specs(),
                             .outputs = with_direction(Better::kLower, speed::chroma_outputs()),
                             .clip_margin = 4 * speed::kLeastSide,
                             .plan = speed::plan_chroma,
                             .check = speed::check,
                             .fault = Metric::Fault{"Colour artefacts (SpEED)"}};
  return metric;
}

const Metric& speed_temporal() {
  static const Metric metric{
      .name = "speed_temporal",
      .summary = "SpEED: the difference of local entropies in the change of luma",
      .options = speed::temporal_table().specs(),
      .outputs =
          with_direction(Better::kLower, {{"speed_temporal", "Speed_temporal_feature_speed_temporal_score"}}),
      .every_frame = true,
      .clip_margin = 4 * speed::kLeastSide,
      .plan = speed::plan_temporal,
      .check = speed::check,
      .fault = Metric::Fault{"Artefacts in motion (SpEED)"}};
  return metric;
}

}  // namespace lockstep::metrics
