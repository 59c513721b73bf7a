// The parity gate runs every option of a metric on every unit, and compares with the metric's plain code.
#pragma once

#include <functional>
#include <span>
#include <string>

#include "app/parity/outcome.h"

namespace lockstep::parity {

enum class Verdict { kPassed, kFailed, kSkipped };

struct Check {
  std::string metric;
  std::string option;
  std::string unit;     // It is "effect" for the check that the option changes a score.
  double worst = 0;     // This is the largest difference from the plain code.
  int compared = 0;     // This many runs gave scores.
  int refused = 0;      // This many runs were refused by the plain code.
  std::string problem;  // It is empty if the check passed.
  std::string note;
  bool skipped = false;

  Verdict verdict() const {
    return !problem.empty() ? Verdict::kFailed : skipped ? Verdict::kSkipped : Verdict::kPassed;
  }
};

struct Gate {
  std::span<const Unit> units;
  std::span<const Clip> clips;
  // If this is false, an option that changes no score or is always refused is skipped, and does not fail.
  bool clips_cover_options = true;
  unsigned threads = 0;
  // These are slow to score, so they are used only for an option that has no effect on the other clips.
  std::span<const Clip> large_clips;
};

// Options are tried in parallel, and reported in order on the calling thread.
void run_gate(const Metric& metric, const Gate& gate, const std::function<void(const Check&)>& report);

}  // namespace lockstep::parity
