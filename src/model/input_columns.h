// Where in a table of scores a model finds its inputs.
#pragma once

#include <optional>
#include <string>

#include "core/fail.h"
#include "engine/request.h"
#include "lockstep/model.h"

namespace lockstep {

// Returns the name of the column that holds an input. An input that no metric writes is allowed, since its
// scores can be imported.
inline std::string column_of_input(const ModelInput& input, const std::optional<Format>& format) {
  const auto [metric, output] = find_output(input.output);
  if (metric == nullptr) {
    if (!input.options.empty())
      fail("no metric of this build writes {}, so its options mean nothing", input.output);
    return input.output;
  }
  const Request request{metric, OptionValues(metric->name, metric->options, input.options, ignore_warning)};
  return column_names(*output, format ? request.options_for(*format) : request.options).name;
}

}  // namespace lockstep
