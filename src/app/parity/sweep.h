// The option values to test, derived from a metric's table: a new option is tested by being declared.
#pragma once

#include <string>
#include <vector>

#include "metrics/metric.h"

namespace lockstep::parity {

struct OptionTrial {
  std::string name;                  // of the option, or "(defaults)" or "(mixes)"
  const OptionSpec* spec = nullptr;  // null for those two
  OptionMap baseline;                // the settings without this option
  std::vector<OptionMap> settings;
};

std::vector<OptionTrial> sweep(const Metric& metric);

// As --feature takes them: "a=1:b=2".
std::string describe(const OptionMap& options);

}  // namespace lockstep::parity
