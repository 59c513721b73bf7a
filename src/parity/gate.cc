#include "parity/gate.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/thread_pool.h"
#include "parity/sweep.h"

namespace lockstep::parity {
namespace {

std::vector<Check> try_option(const Metric& metric, const OptionTrial& trial, std::span<const Unit> units,
                              std::span<const Clip> clips) {
  std::vector<Check> checks;
  for (const Unit& unit : units) checks.push_back({std::string(metric.name), trial.name, unit.name()});
  bool acts = false;
  for (const Clip& clip : clips) {
    const Outcome baseline =
        trial.spec != nullptr && !acts ? score(metric, trial.baseline, clip, Unit()) : Outcome();
    for (const OptionMap& options : trial.settings) {
      const Outcome expected = score(metric, options, clip, Unit());
      acts = acts || scores_differ(metric, baseline, expected);
      for (size_t i = 0; i < units.size(); ++i) {
        Check& check = checks[i];
        const Difference difference = compare(metric, expected, score(metric, options, clip, units[i]));
        check.worst = std::max(check.worst, difference.worst);
        ++(expected.values.empty() ? check.refused : check.compared);
        if (check.problem.empty() && !difference.problem.empty()) {
          check.problem =
              fmt::format("{} with \"{}\" on {}", difference.problem, describe(options), clip.name);
        }
      }
    }
  }

  if (trial.spec != nullptr) {
    Check& effect = checks.emplace_back(Check{std::string(metric.name), trial.name, "effect"});
    if (!acts && trial.spec->sweep.idle_because.empty()) effect.problem = "it changes no score on any clip";
    if (!acts && effect.problem.empty())
      effect.note = fmt::format("exempt: {}", trial.spec->sweep.idle_because);
  }
  return checks;
}

}  // namespace

void run_gate(const Metric& metric, std::span<const Unit> units, std::span<const Clip> clips,
              unsigned threads, const std::function<void(const Check&)>& report) {
  const std::vector<OptionTrial> trials = sweep(metric);
  std::vector<std::vector<Check>> results(trials.size());
  ThreadPool pool(threads);
  std::vector<std::future<void>> done;
  for (size_t i = 0; i < trials.size(); ++i) {
    done.push_back(
        pool.run([&, i](unsigned /*worker*/) { results[i] = try_option(metric, trials[i], units, clips); }));
  }
  for (size_t i = 0; i < trials.size(); ++i) {
    done[i].get();
    for (const Check& check : results[i]) report(check);
  }
}

}  // namespace lockstep::parity
