// The parity gate: every option of a metric on every unit, against the plain statement.
#pragma once

#include <functional>
#include <span>
#include <string>

#include "parity/outcome.h"

namespace lockstep::parity {

struct Check {
  std::string metric;
  std::string option;
  std::string unit;     // "effect" for the check that the option changes a score
  double worst = 0;     // the largest difference
  int compared = 0;     // runs that gave scores
  int refused = 0;      // runs that the unit and the plain statement refused alike
  std::string problem;  // empty if it passed
  std::string note;
};

// Options are tried in parallel, and reported in order on the calling thread.
void run_gate(const Metric& metric, std::span<const Unit> units, std::span<const Clip> clips,
              unsigned threads, const std::function<void(const Check&)>& report);

}  // namespace lockstep::parity
