// The parity gate: every option of a metric on every unit, against the plain statement.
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
  std::string unit;     // "effect" for the check that the option changes a score
  double worst = 0;     // the largest difference
  int compared = 0;     // runs that gave scores
  int refused = 0;      // runs that the unit and the plain statement refused alike
  std::string problem;  // empty if it passed
  std::string note;
  bool skipped = false;

  Verdict verdict() const {
    return !problem.empty() ? Verdict::kFailed : skipped ? Verdict::kSkipped : Verdict::kPassed;
  }
};

struct Gate {
  std::span<const Unit> units;
  std::span<const Clip> clips;
  bool clips_cover_options = true;  // if not, an option that changes nothing or is always refused is skipped
  unsigned threads = 0;
  std::span<const Clip> spare_clips;  // large ones, only for options that act on no other
};

// Options are tried in parallel, and reported in order on the calling thread.
void run_gate(const Metric& metric, const Gate& gate, const std::function<void(const Check&)>& report);

}  // namespace lockstep::parity
