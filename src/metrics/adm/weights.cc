// Scores depend on where these formulas round to float, so each rounding is written out.
#include "metrics/adm/weights.h"

#include <fmt/ranges.h>
#include <cmath>
#include <numbers>
#include <string>
#include <vector>

#include "core/fail.h"

namespace lockstep::adm {
namespace {

double rounded(double value) { return static_cast<float>(value); }

double pixels_per_degree(const CommonOptions& options) {
  return rounded(options.view_distance * options.display_height * std::numbers::pi / 180);
}

// Returns a scale's frequency in cycles per degree.
double frequency_of(const CommonOptions& options, int scale) {
  return pixels_per_degree(options) / (2 << scale);
}

template <class Function>
Weights<float> each_weight(Function weight) {
  Weights<float> weights{};
  for (int scale = 0; scale < kScales; ++scale) {
    weights[scale] = {static_cast<float>(weight(scale, /*diagonal=*/false)),
                      static_cast<float>(weight(scale, /*diagonal=*/true))};
  }
  return weights;
}

// The weights for one viewer, by scale and in millionths.
struct Table {
  int mode;
  int display_height;
  double view_distance;
  std::array<int, kScales> straight;
  std::array<int, kScales> diagonal;
};

constexpr std::array<Table, 12> kTables{{
    {2, 720, 5, {10144, 22561, 40309, 56720}, {3463, 10282, 21839, 34641}},
    {2, 1080, 3, {11830, 25026, 42950, 58621}, {4302, 11778, 23918, 35901}},
    {2, 1080, 5, {4212, 14809, 29642, 47464}, {984, 5852, 14600, 27574}},
    {2, 2160, 1.5, {11830, 25026, 42950, 58621}, {4302, 11778, 23918, 35901}},
    {2, 2160, 3, {2260, 11830, 25026, 42950}, {479, 4302, 11778, 23918}},
    {2, 2160, 5, {92, 4212, 14809, 29642}, {50, 984, 5852, 14600}},
    {3, 720, 5, {9689, 20577, 34162, 44523}, {3302, 9579, 19661, 30318}},
    {3, 1080, 3, {11249, 22606, 35930, 45673}, {4097, 10921, 21430, 31313}},
    {3, 1080, 5, {4052, 13939, 26298, 38833}, {927, 5544, 13415, 24515}},
    {3, 2160, 1.5, {11249, 22606, 35930, 45673}, {4097, 10921, 21430, 31313}},
    {3, 2160, 3, {2166, 11249, 22606, 35930}, {447, 4097, 10921, 21430}},
    {3, 2160, 5, {77, 4052, 13939, 26298}, {45, 927, 5544, 13415}},
}};

}  // namespace

Weights<float> watson_weights(const CommonOptions& options) {
  static constexpr Weights<float> kAmplitudes{
      {{0.67234F, 0.72709F}, {0.41317F, 0.49428F}, {0.22727F, 0.28688F}, {0.11792F, 0.15214F}}};
  return each_weight([&](int scale, bool diagonal) {
    const double peak = (2 << scale) * rounded(0.401) * (diagonal ? rounded(0.534) : 1);
    const double decades = rounded(std::log10(peak / pixels_per_degree(options)));
    const double threshold =
        rounded(0.495) * std::pow(10, rounded(rounded(rounded(0.466) * decades) * decades));
    return 1 /
           rounded(2 * threshold / (diagonal ? kAmplitudes[scale].diagonal : kAmplitudes[scale].straight));
  });
}

Weights<float> barten_weights(const CommonOptions& options) {
  struct Term {
    double amplitude;
    double decay;
  };
  static constexpr std::array<Term, 4> kOptics{{{0.424838596301290, 0.028},
                                                {0.572435103936480, 0.37},
                                                {0.000167576239164937, 37},
                                                {0.00255872352306433, 360}}};
  return each_weight([&](int scale, bool diagonal) {
    const double frequency = frequency_of(options, scale);
    const double high = rounded(1 + std::pow(rounded(rounded(0.382407725) * frequency), rounded(2.9807415)));
    const double relative = rounded(frequency / 7);
    const double low = rounded(1 / std::pow(1 - std::exp(-relative * relative), rounded(1.147156)));
    double optics = 0;
    for (const Term& term : kOptics) {
      optics =
          rounded(optics + rounded(term.amplitude) * std::exp(-rounded(rounded(term.decay) * frequency)));
    }
    const double neural = rounded(rounded(7.25679541) / std::sqrt(rounded(high * low)));
    const double sensitivity = rounded(rounded(neural * optics) * rounded(30.1219521));
    return sensitivity * (diagonal ? options.csf_diagonal_scale : options.csf_scale);
  });
}

Weights<float> mannos_weights(const CommonOptions& options) {
  return each_weight([&](int scale, bool diagonal) {
    const double frequency = rounded(frequency_of(options, scale) / (diagonal ? 0.7 : 1));
    return (0.31 + 0.69 * frequency) * std::exp(-0.29 * frequency);
  });
}

Weights<float> tabulated_weights(const CommonOptions& options) {
  std::vector<std::string> known;
  for (const Table& table : kTables) {
    if (table.mode != options.csf_mode) continue;
    if (table.display_height == options.display_height && table.view_distance == options.view_distance) {
      return each_weight([&](int scale, bool diagonal) {
        return (diagonal ? table.diagonal : table.straight)[scale] / 1e6;
      });
    }
    known.push_back(fmt::format("({}, {:g})", table.display_height, table.view_distance));
  }
  fail(
      "adm_csf_mode={} has no weights for adm_ref_display_height={} with adm_norm_view_dist={:g}, "
      "only for {}",
      options.csf_mode, options.display_height, options.view_distance, fmt::join(known, ", "));
}

}  // namespace lockstep::adm
