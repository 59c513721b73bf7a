#include "app/parity/gate.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/parity/sweep.h"
#include "core/thread_pool.h"

namespace lockstep::parity {
namespace {

// Marks a check that proved nothing. It fails only on generated clips, which are made to exercise every
// option.
void note_no_evidence(Check& check, const Gate& gate, std::string reason) {
  check.skipped = !gate.clips_cover_options;
  (check.skipped ? check.note : check.problem) = std::move(reason);
}

std::vector<Check> try_option(const Metric& metric, const OptionTrial& trial, const Gate& gate) {
  // Free text, such as a path, has no values to try. It must then say why it changes no score.
  const std::span<const Unit> units = trial.settings.empty() ? std::span<const Unit>() : gate.units;
  std::vector<Check> checks;
  for (const Unit& unit : units) checks.push_back({std::string(metric.name), trial.name, unit.name()});
  bool has_effect = false;
  const auto try_clip = [&](const Clip& clip) {
    const Outcome baseline =
        trial.spec != nullptr && !has_effect ? score(metric, trial.baseline, clip, Unit()) : Outcome();
    for (const OptionMap& options : trial.settings) {
      const Outcome expected = score(metric, options, clip, Unit());
      has_effect = has_effect || scores_differ(metric, baseline, expected);
      for (size_t i = 0; i < units.size(); ++i) {
        Check& check = checks[i];
        Difference difference = compare(metric, expected, score(metric, options, clip, units[i]));
        if (!expected.failure.empty()) difference.problem = "the plain code failed: " + expected.failure;
        check.worst = std::max(check.worst, difference.worst);
        ++(expected.values.empty() && !metric.outputs.empty() ? check.refused : check.compared);
        if (check.problem.empty() && !difference.problem.empty()) {
          check.problem =
              fmt::format("{} with \"{}\" on {}", difference.problem, describe(options), clip.name);
        }
      }
    }
  };
  for (const Clip& clip : gate.clips) try_clip(clip);
  for (const Clip& clip : gate.large_clips) {
    if (trial.spec != nullptr && !has_effect && !trial.settings.empty()) try_clip(clip);
  }

  for (Check& check : checks) {
    if (check.compared == 0 && check.problem.empty()) note_no_evidence(check, gate, "every clip was refused");
  }
  if (trial.spec != nullptr) {
    Check& effect = checks.emplace_back(Check{std::string(metric.name), trial.name, "effect"});
    const std::string_view exemption = trial.spec->sweep.idle_because;
    if (!has_effect && exemption.empty()) note_no_evidence(effect, gate, "it changes no score on any clip");
    if (!has_effect && !exemption.empty()) effect.note = fmt::format("exempt: {}", exemption);
  }
  return checks;
}

}  // namespace

void run_gate(const Metric& metric, const Gate& gate, const std::function<void(const Check&)>& report) {
  const std::vector<OptionTrial> trials = sweep(metric);
  std::vector<std::vector<Check>> results(trials.size());
  ThreadPool pool(gate.threads);
  std::vector<std::future<void>> done;
  done.reserve(trials.size());
  for (size_t i = 0; i < trials.size(); ++i) {
    done.push_back(
        pool.run([&, i](unsigned /*worker*/) { results[i] = try_option(metric, trials[i], gate); }));
  }
  for (size_t i = 0; i < trials.size(); ++i) {
    done[i].get();
    for (const Check& check : results[i]) report(check);
  }
}

}  // namespace lockstep::parity
