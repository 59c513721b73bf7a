// The options, outputs and formulas that vif and float_vif have in common.
#pragma once

#include <fmt/format.h>

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "metrics/metric.h"
#include "metrics/vif/constants.h"

namespace lockstep::vif {

inline OptionSpec debug_option() {
  return {.name = "debug",
          .fallback = false,
          .in_key = false,
          .only_adds_outputs = true,
          .help = "also write the numerators, the denominators and the score of all scales together"};
}

inline OptionSpec gain_limit_option() {
  return {.name = "vif_enhn_gain_limit",
          .alias = "egl",
          .fallback = 100.0,
          .min = 1,
          .max = 100,
          .help = "the most that added contrast can count for; 1 gives it no credit, as in the NEG models",
          .sweep = {.values = {"1", "1.1", "1.41421", "2", "50.5"}}};
}

inline OptionSpec skip_scale0_option() {
  return {.name = "vif_skip_scale0",
          .alias = "ssclz",
          .fallback = false,
          .help = "leave out the finest scale, which then scores 0"};
}

// The information at one scale: the numerator is what the distorted picture keeps, and the denominator what
// the reference has.
struct Fraction {
  float numerator;
  float denominator;

  void operator+=(const Fraction& other) {
    numerator += other.numerator;
    denominator += other.denominator;
  }
};

// The outputs of the luma plane, whose log names start with `stem`.
class LumaOutputs {
 public:
  // Lists the outputs in the order of the log.
  static std::vector<Output> list(std::string_view stem, std::string_view model_stem) {
    std::vector<Output> outputs(kScales);
    for (int scale = 0; scale < kScales; ++scale) {
      outputs[scale] = {fmt::format("{}_scale{}", stem, scale),
                        fmt::format("{}_scale{}_score", model_stem, scale)};
    }
    outputs.push_back({std::string(stem)});
    for (const char* part : {"", "_scale0", "_scale1", "_scale2", "_scale3"}) {
      outputs.push_back({.log_name = fmt::format("{}_num{}", stem, part),
                         .kind = Output::Kind::kSum,
                         .better = Better::kNeither});
      outputs.push_back({.log_name = fmt::format("{}_den{}", stem, part),
                         .kind = Output::Kind::kSum,
                         .better = Better::kNeither});
    }
    return outputs;
  }

  LumaOutputs(Planner& planner, std::string_view stem, int first_scale, bool debug)
      : first_scale_(first_scale) {
    std::vector<Output> outputs = list(stem, "");
    if (!debug) outputs.resize(kScales);
    for (const Output& output : outputs) keys_.push_back(planner.key(output.log_name));
  }

  // fraction_of(scale) gives a Fraction, and score_of(scale, fraction) a score.
  template <class FractionOf, class ScoreOf>
  void write(FrameScores& frame, FractionOf fraction_of, ScoreOf score_of) const {
    auto key = keys_.begin();
    std::array<Fraction, kScales> fractions{};
    double numerator = 0;
    double denominator = 0;
    for (int scale = 0; scale < kScales; ++scale) {
      const bool skipped = scale < first_scale_;
      fractions[scale] = skipped ? Fraction{0, -1} : fraction_of(scale);
      frame.set(*key++, skipped ? 0.0 : score_of(scale, fractions[scale]));
      if (skipped) continue;
      numerator += fractions[scale].numerator;
      denominator += fractions[scale].denominator;
    }
    if (key == keys_.end()) return;
    frame.set(*key++, denominator == 0 ? 1 : numerator / denominator);
    frame.set(*key++, numerator);
    frame.set(*key++, denominator);
    for (const Fraction& fraction : fractions) {
      frame.set(*key++, fraction.numerator);
      frame.set(*key++, fraction.denominator);
    }
  }

 private:
  int first_scale_;
  std::vector<Key> keys_;
};

}  // namespace lockstep::vif
