#include <algorithm>
#include <set>

#include "core/fail.h"
#include "engine/request.h"
#include "lockstep/prediction.h"

namespace lockstep {
namespace {

void set_option(OptionMap& options, const Metric& metric, const std::string& name, const std::string& value) {
  for (const OptionSpec& spec : metric.options) {
    if (spec.name != name && spec.alias != name) continue;
    options.erase(std::string(spec.name));
    options.erase(std::string(spec.alias));
  }
  options[name] = value;
}

bool overload_one(Model& model, std::string_view metric, const OptionMap& options) {
  bool matched = false;
  for (size_t input = 0; input < model.inputs().size(); ++input) {
    const Metric* source = find_output(model.inputs()[input].output).metric;
    if (source == nullptr || source->name != metric) continue;
    for (const auto& [name, value] : options) set_option(model.options_of(input), *source, name, value);
    matched = true;
  }
  return matched;
}

}  // namespace

bool overload(Model& model, std::string_view metric, const OptionMap& options) {
  bool matched = overload_one(model, metric, options);
  for (Model& member : model.members()) matched |= overload_one(member, metric, options);
  return matched;
}

void add_features(Features& features, const Model& model) {
  Features extended = features;
  // Each request is added only once, so that its warnings are not repeated.
  std::set<std::pair<std::string_view, OptionMap>> added;
  const auto add_inputs = [&](const Model& single) {
    extended.convert_for(single.name(), single.conversion_target());
    for (const auto& [output, options] : single.inputs()) {
      const Metric* metric = find_output(output).metric;
      if (metric == nullptr)
        fail("model {} reads {}, which no metric of this build writes", model.name(), output);
      if (added.emplace(metric->name, options).second) extended.add_output(output, options);
    }
  };
  add_inputs(model);
  std::ranges::for_each(model.members(), add_inputs);
  features = std::move(extended);
}

}  // namespace lockstep
