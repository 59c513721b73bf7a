// One metric with its options resolved, and the names of what it writes.
#pragma once

#include <string>
#include <string_view>

#include "core/options.h"
#include "metrics/metric.h"

namespace lockstep {

struct Request {
  const Metric* metric;
  OptionValues options;
  // The back end is empty unless the request named one, as in "vif_cuda".
  std::string_view backend;

  // Returns the options after the metric has adapted them to this format.
  OptionValues options_for(const Format& format) const;
};

struct ColumnNames {
  std::string name;
  std::string log_name;
};

ColumnNames column_names(const Output& output, const OptionValues& options);

// Returns null if there is no such metric.
const Metric* find_metric(std::string_view name);

struct OutputSource {
  const Metric* metric = nullptr;
  const Output* output = nullptr;
};

// Finds an output by the name that model files use. Both pointers are null if no metric writes it.
OutputSource find_output(std::string_view model_name);

}  // namespace lockstep
