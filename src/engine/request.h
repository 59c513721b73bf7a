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
  std::string_view backend;  // empty unless it was named

  // The options that count for this format.
  OptionValues options_for(const Format& format) const;
};

struct ColumnNames {
  std::string name;
  std::string log_name;
};

ColumnNames column_names(const Output& output, const OptionValues& options);

// Null if there is none.
const Metric* find_metric(std::string_view name);

struct OutputSource {
  const Metric* metric = nullptr;
  const Output* output = nullptr;
};

// By the name that model files use; nulls if no metric writes it.
OutputSource find_output(std::string_view model_name);

}  // namespace lockstep
