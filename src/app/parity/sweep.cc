#include "app/parity/sweep.h"

#include <fmt/format.h>

#include <algorithm>
#include <random>

namespace lockstep::parity {
namespace {

constexpr int kMixes = 8;

// A mix has about this many options, since more would mostly be refused or switch each other off.
constexpr size_t kOptionsPerMix = 3;

// These arbitrary numbers move a default to a nearby value that is not round, even if the default is 0.
constexpr double kNearbyFactor = 0.73;
constexpr double kNearbyOffset = 0.11;

// A number is tried at both limits, in the middle, and near its default. The default has a trial of its own.
std::vector<std::string> values_to_try(const OptionSpec& spec) {
  std::vector<std::string> values(spec.sweep.values.begin(), spec.sweep.values.end());
  if (values.empty()) {
    if (std::holds_alternative<bool>(spec.fallback)) {
      values = {"true", "false"};
    } else if (std::holds_alternative<std::string>(spec.fallback)) {
      values.assign(spec.choices.begin(), spec.choices.end());
    } else if (std::holds_alternative<int>(spec.fallback)) {
      for (const double value : {spec.min, (spec.min + spec.max) / 2, spec.max}) {
        values.push_back(to_string(static_cast<int>(value)));
      }
    } else {
      const double near_default =
          std::clamp(std::get<double>(spec.fallback) * kNearbyFactor + kNearbyOffset, spec.min, spec.max);
      for (const double value : {spec.min, near_default, (spec.min + spec.max) / 2, spec.max}) {
        values.push_back(to_string(value));
      }
    }
  }
  std::erase(values, to_string(spec.fallback));
  values.erase(std::unique(values.begin(), values.end()), values.end());
  return values;
}

// Ratios hide errors that both of their sums share, so the sums are logged wherever a metric can.
OptionMap with_debug(const Metric& metric, OptionMap options) {
  if (std::ranges::count(metric.options, "debug", &OptionSpec::name) > 0) options["debug"] = "true";
  return options;
}

OptionTrial mixes(const Metric& metric, const std::vector<OptionTrial>& singles) {
  OptionTrial trial{"(mixes)"};
  std::minstd_rand random;  // NOLINT: the sweep must be the same everywhere
  for (int i = 0; i < kMixes; ++i) {
    OptionMap mix;
    for (const OptionTrial& single : singles) {
      if (single.settings.empty() ||
          random() % std::max(singles.size(), kOptionsPerMix + 1) >= kOptionsPerMix)
        continue;
      const OptionMap& picked = single.settings[random() % single.settings.size()];
      mix.insert(picked.begin(), picked.end());
    }
    trial.settings.push_back(with_debug(metric, mix));
  }
  return trial;
}

}  // namespace

std::vector<OptionTrial> sweep(const Metric& metric) {
  std::vector<OptionTrial> trials;
  for (const OptionSpec& spec : metric.options) {
    OptionTrial& trial = trials.emplace_back(OptionTrial{std::string(spec.name), &spec});
    trial.baseline = with_debug(metric, spec.sweep.beside);
    trial.baseline.erase(trial.name);
    for (const std::string& value : values_to_try(spec))
      trial.settings.emplace_back(trial.baseline)[trial.name] = value;
  }
  if (trials.size() > 1) trials.push_back(mixes(metric, trials));
  trials.insert(trials.begin(), {"(defaults)", nullptr, {}, {OptionMap()}});
  return trials;
}

std::string describe(const OptionMap& options) {
  std::string text;
  for (const auto& [name, value] : options)
    text += fmt::format("{}{}={}", text.empty() ? "" : ":", name, value);
  return text;
}

}  // namespace lockstep::parity
