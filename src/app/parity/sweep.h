// Derives the option values to test from a metric's table, so that declaring a new option gets it tested.
#pragma once

#include <string>
#include <vector>

#include "metrics/metric.h"

namespace lockstep::parity {

struct OptionTrial {
  std::string name;                  // This is the option's name, or "(defaults)" or "(mixes)".
  const OptionSpec* spec = nullptr;  // It is null unless the trial is of a single option.
  OptionMap baseline;                // These are the settings without the option.
  std::vector<OptionMap> settings;
};

std::vector<OptionTrial> sweep(const Metric& metric);

// Spells the options as --feature takes them, as in "a=1:b=2".
std::string describe(const OptionMap& options);

}  // namespace lockstep::parity
