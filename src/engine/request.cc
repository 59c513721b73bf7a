#include "engine/request.h"

namespace lockstep {
namespace {

const std::string& model_name_of(const Output& output) {
  return output.model_name.empty() ? output.log_name : output.model_name;
}

}  // namespace

OptionValues Request::options_for(const Format& format) const {
  OptionValues adapted = options;
  if (metric->adapt != nullptr) metric->adapt(adapted, format);
  return adapted;
}

ColumnNames column_names(const Output& output, const OptionValues& options) {
  const std::string suffix = output.takes_suffix ? options.key_suffix() : "";
  if (suffix.empty()) return {model_name_of(output), output.log_name};
  return {output.log_name + suffix, output.log_name + suffix};
}

const Metric* find_metric(std::string_view name) {
  for (const Metric* metric : all_metrics()) {
    if (metric->name == name) return metric;
  }
  return nullptr;
}

OutputSource find_output(std::string_view model_name) {
  for (const Metric* metric : all_metrics()) {
    for (const Output& output : metric->outputs) {
      if (model_name_of(output) == model_name) return {metric, &output};
    }
  }
  return {};
}

}  // namespace lockstep
