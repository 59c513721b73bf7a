#include "app/parity/outcome.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>

#include "engine/request.h"

namespace lockstep::parity {
namespace {

// No score may differ by more than this, whatever tolerance its metric declares.
constexpr double kFourPlaces = 1e-4;

// A metric that does not look at other frames treats all frames alike, so two are enough to check it.
size_t frames_to_score(const Metric& metric, const Clip& clip) {
  return metric.every_frame ? clip.reference.size() : std::min<size_t>(clip.reference.size(), 2);
}

// The option `enable_db` turns a metric's first output into decibels.
Output::Kind kind_of(const Metric& metric, const Output& output, const OptionValues& options) {
  const auto spec = std::ranges::find(metric.options, "enable_db", &OptionSpec::name);
  const bool decibels =
      spec != metric.options.end() && std::get<bool>(options[spec - metric.options.begin()]);
  return decibels && &output == &metric.outputs.front() ? Output::Kind::kDecibels : output.kind;
}

std::vector<Value> list_values(const Metric& metric, const OptionValues& options, const ScoreTable& table) {
  std::vector<Value> values;
  for (const Column& column : table.columns()) {
    const auto output = std::ranges::find(metric.outputs, column.name(), [&](const Output& known) {
      return column_names(known, options).name;
    });
    for (auto frame = column.next(0); frame; frame = column.next(*frame + uint64_t{1})) {
      values.push_back({fmt::format("{}[{}]", column.log_name(), *frame), kind_of(metric, *output, options),
                        *column.get(*frame)});
    }
  }
  for (const auto& [name, value] : table.aggregates()) values.push_back({name, Output::Kind::kScore, value});
  return values;
}

struct Distance {
  double measured;
  double allowed;
};

Distance distance(const Metric& metric, const Value& expected, double actual) {
  const double wanted = expected.value;
  if (wanted == actual || (std::isnan(wanted) && std::isnan(actual))) return {0, 0};
  // Infinite decibels are a linear zero.
  const auto comparable = [&](double value) {
    return std::isfinite(value) || (value > 0 && expected.kind == Output::Kind::kDecibels);
  };
  if (!comparable(wanted) || !comparable(actual)) return {std::numeric_limits<double>::infinity(), 0};
  const double size = std::max(1.0, std::abs(wanted));
  switch (expected.kind) {
    case Output::Kind::kSum:
      return {std::abs(actual - wanted) / size, std::min(metric.tolerance, kFourPlaces)};
    case Output::Kind::kDecibels:
      return {std::abs(std::pow(10, -actual / 10) - std::pow(10, -wanted / 10)),
              std::min(metric.tolerance, kFourPlaces)};
    default: return {std::abs(actual - wanted), std::min(metric.tolerance * size, kFourPlaces)};
  }
}

}  // namespace

std::string Unit::backend() const { return device ? device_info(*device).backend : "cpu"; }

std::string Unit::name() const {
  return fmt::format("{} {}", backend(), device ? device_info(*device).name : simd::name(target));
}

std::vector<Unit> simd_units() {
  std::vector<Unit> units;
  for (const simd::Target target : simd::available_targets()) {
    if (target != simd::Target::kPlain) units.push_back({nullptr, target});
  }
  return units;
}

Outcome score(const Metric& metric, const OptionMap& options, const Clip& clip, const Unit& unit,
              const ScorerSettings& settings) {
  Outcome outcome;
  Features features;
  std::optional<Plan> plan;
  try {
    features.add(metric.name, options);
    plan.emplace(features, clip.format(),
                 PlanSettings{.device = unit.device, .cpumask = simd::cpumask_for(unit.target)});
  } catch (const Error& error) {
    outcome.refusal = error.what();
    return outcome;
  }
  if (const Placement& placed = plan->placements().at(0); placed.backend + " " + placed.unit != unit.name()) {
    outcome.failure = fmt::format("it ran on {} {}", placed.backend, placed.unit);
    return outcome;
  }

  try {
    ScorerSettings observed = settings;
    observed.on_sums = [&](uint32_t /*index*/, std::span<const std::byte> sums) {
      outcome.sums.insert(outcome.sums.end(), sums.begin(), sums.end());
    };
    ScoreTable table;
    Scorer scorer(*plan, table, observed);
    for (uint32_t i = 0; i < frames_to_score(metric, clip); ++i)
      scorer.push(i, clip.reference[i], clip.distorted[i]);
    scorer.flush();
    outcome.values = list_values(metric, features.requests().front()->options_for(clip.format()), table);
  } catch (const Error& error) {
    outcome.failure = error.what();
  }
  return outcome;
}

Difference compare(const Metric& metric, const Outcome& expected, const Outcome& actual) {
  if (actual.refusal != expected.refusal || actual.failure != expected.failure) {
    const auto status = [](const Outcome& outcome) {
      const std::string message = outcome.refusal + outcome.failure;
      return message.empty() ? "scores" : fmt::format("\"{}\"", message);
    };
    return {0, fmt::format("{} where the plain code gives {}", status(actual), status(expected))};
  }
  if (!std::ranges::equal(expected.values, actual.values, {}, &Value::key, &Value::key)) {
    return {0, "it writes other keys than the plain code"};
  }

  Difference difference;
  double worst_failure = -1;
  for (size_t i = 0; i < expected.values.size(); ++i) {
    const Value& wanted = expected.values[i];
    const double got = actual.values[i].value;
    const auto [measured, allowed] = distance(metric, wanted, got);
    difference.worst = std::max(difference.worst, measured);
    const bool agrees = metric.tolerance == 0 ? measured == 0 && (got == wanted.value || std::isnan(got))
                                              : measured <= allowed;
    if (!agrees && measured > worst_failure) {
      worst_failure = measured;
      difference.problem = fmt::format("{} is {}, not {}", wanted.key, got, wanted.value);
    }
  }
  if (difference.problem.empty() && metric.tolerance == 0 && actual.sums != expected.sums) {
    difference.problem =
        fmt::format("the sums differ from byte {} on",
                    std::ranges::mismatch(expected.sums, actual.sums).in1 - expected.sums.begin());
  }
  return difference;
}

bool scores_differ(const Metric& metric, const Outcome& a, const Outcome& b) {
  if (a.values.empty() || b.values.empty()) return false;
  return !std::ranges::equal(a.values, b.values, [&](const Value& first, const Value& second) {
    const auto [measured, allowed] = distance(metric, first, second.value);
    return measured <= allowed;
  });
}

}  // namespace lockstep::parity
