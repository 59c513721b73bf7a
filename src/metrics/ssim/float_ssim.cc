// `float_ssim` and `float_ms_ssim`: options and final formulas.
#include "metrics/ssim/float_ssim.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/fail.h"
#include "metrics/metric.h"

namespace lockstep::float_ssim {
namespace {

constexpr int kWindow = 2 * kRadius + 1;
constexpr int kMultiScaleMinSide = kWindow << (kMaxLevels - 1);
constexpr std::array<float, kMaxLevels> kExponents{0.0448F, 0.2856F, 0.3001F, 0.2363F, 0.1333F};
constexpr std::array kPartialFactors{kLuminance, kContrast, kStructure};

struct Options {
  bool factors;
  bool decibels;
  bool clip;
  int scale;
};

OptionTable<Options> make_options(bool with_scale) {
  std::vector<OptionTable<Options>::Row> rows{
      {&Options::factors,
       {.name = "enable_lcs",
        .fallback = false,
        .in_key = false,
        .only_adds_outputs = true,
        .help = "also write the means of the luminance, contrast and structure factors"}},
      {&Options::decibels,
       {.name = "enable_db",
        .fallback = false,
        .in_key = false,
        .help = "write -10 * log10(1 - score) instead"}},
      {&Options::clip,
       {.name = "clip_db",
        .fallback = false,
        .in_key = false,
        .help = "with enable_db, give identical frames a finite ceiling",
        .sweep = {.beside = {{"enable_db", "true"}}, .idle_because = "it acts only on identical frames"}}}};
  if (with_scale) {
    rows.push_back({&Options::scale,
                    {.name = "scale",
                     .fallback = 0,
                     .max = 10,
                     .in_key = false,
                     .help = "shrink the frames by this first; 0 brings the shorter side to about 256",
                     .sweep = {.values = {"1", "2", "3", "5", "10"}}}});
  }
  return OptionTable<Options>(rows);
}

const OptionTable<Options>& option_table(int levels) {
  static const OptionTable<Options> single = make_options(/*with_scale=*/true);
  static const OptionTable<Options> multiple = make_options(/*with_scale=*/false);
  return levels == 1 ? single : multiple;
}

std::string score_name(int levels) { return levels == 1 ? "float_ssim" : "float_ms_ssim"; }

std::string factor_name(int levels, Factor factor, int level) {
  const std::string name = fmt::format("{}_{}", score_name(levels), "lcs"[factor - kLuminance]);
  return levels == 1 ? name : fmt::format("{}_scale{}", name, level);
}

std::vector<Output> outputs(int levels) {
  std::vector<Output> all{{score_name(levels)}};
  for (const Factor factor : kPartialFactors) {
    for (int level = 0; level < levels; ++level) all.push_back({factor_name(levels, factor, level)});
  }
  return all;
}

// A NaN stays a NaN, whereas libvmaf gives it the ceiling.
double to_decibels(double score, const Format& format, bool clip) {
  const double peak = (1 << format.depth) - 1;
  const double ceiling = clip ? std::ceil(10 * std::log10(2 * peak * peak * format.width * format.height))
                              : std::numeric_limits<double>::infinity();
  return score >= 1 ? ceiling : std::min(-10 * std::log10(1 - score), ceiling);
}

using Means = std::array<std::array<double, kFactors>, kMaxLevels>;

// Unlike the published MS-SSIM, this averages contrast and structure separately before multiplying them.
double multi_scale_score(const Means& means) {
  double score = 1;
  for (int level = 0; level < kMaxLevels; ++level) {
    const auto power = [&](Factor factor) { return std::pow(means.at(level)[factor], kExponents.at(level)); };
    score *= (level == kMaxLevels - 1 ? power(kLuminance) : 1) * power(kContrast) * power(kStructure);
  }
  return score;
}

void plan_levels(const Options& options, Planner& planner, Measure::Shared shared, int levels) {
  const auto series = planner.measure<Measure>(shared, {levels});
  const Key score_key = planner.key(score_name(levels));
  std::array<std::array<Key, kFactors>, kMaxLevels> factor_keys;
  for (const Factor factor : kPartialFactors) {
    for (int level = 0; options.factors && level < levels; ++level)
      factor_keys.at(level)[factor] = planner.key(factor_name(levels, factor, level));
  }
  planner.finish([=, format = planner.format()](FrameScores& frame) {
    Means means{};
    for (int level = 0; level < levels; ++level) {
      for (int factor = 0; factor < kFactors; ++factor) {
        const double loss = frame.sums(series)->at(level).at(factor) / shared.size(format, level).positions();
        means.at(level).at(factor) = static_cast<float>(1 - loss);
        frame.set(factor_keys.at(level).at(factor), means.at(level).at(factor));
      }
    }
    const double score = levels == 1 ? means[0][kProduct] : multi_scale_score(means);
    frame.set(score_key, options.decibels ? to_decibels(score, format, options.clip) : score);
  });
}

void plan_single(const OptionValues& values, Planner& planner) {
  const Options options = option_table(/*levels=*/1).read(values);
  const Format& format = planner.format();
  const int automatic = std::max(1, (std::min(format.width, format.height) + 128) / 256);
  const Measure::Shared shared{options.scale > 0 ? options.scale : automatic};
  if (shared.box == 1) planner.require_size(kWindow);
  if (const Size size = shared.size(format, 0); std::min(size.width, size.height) < kWindow) {
    fail("needs frames of at least {0}x{0} after shrinking by scale={1}, not {2}x{3}", kWindow, shared.box,
         size.width, size.height);
  }
  plan_levels(options, planner, shared, /*levels=*/1);
}

void plan_multiple(const OptionValues& values, Planner& planner) {
  planner.require_size(kMultiScaleMinSide);
  plan_levels(option_table(kMaxLevels).read(values), planner, {}, kMaxLevels);
}

// A variance is a small difference of large floats, so the order of a filter's additions shows in the score.
constexpr double kTolerance = 1e-4;

}  // namespace
}  // namespace lockstep::float_ssim

namespace lockstep::metrics {

const Metric& float_ssim() {
  using namespace lockstep::float_ssim;
  static const Metric metric{.name = "float_ssim",
                             .summary = "structural similarity of luma, shrunk to suit the viewing distance",
                             .options = option_table(/*levels=*/1).specs(),
                             .outputs = outputs(/*levels=*/1),
                             .tolerance = kTolerance,
                             .plan = plan_single};
  return metric;
}

const Metric& float_ms_ssim() {
  using namespace lockstep::float_ssim;
  static const Metric metric{.name = "float_ms_ssim",
                             .summary = "structural similarity of luma at five scales",
                             .options = option_table(kMaxLevels).specs(),
                             .outputs = outputs(kMaxLevels),
                             .tolerance = kTolerance,
                             .clip_margin = kMultiScaleMinSide - 3,
                             .plan = plan_multiple};
  return metric;
}

}  // namespace lockstep::metrics
