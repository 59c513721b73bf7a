#include "job/models.h"

#include <algorithm>

#include "core/fail.h"
#include "core/nearest_name.h"
#include "core/usage_error.h"
#include "lockstep/prediction.h"
#include "metrics/metric.h"

namespace lockstep::job {
namespace {

// Clients overload a metric and its float twin alike, so only a name that is no metric at all is doubtful.
void check_unused_overload(std::string_view name, const WarningSink& warn) {
  std::vector<std::string_view> known;
  for (const Metric* metric : all_metrics()) known.push_back(metric->name);
  if (std::ranges::count(known, name) > 0) return;
  warn(fmt::format("the options for the unknown metric \"{}\" are ignored; the nearest is {}", name,
                   nearest_name(name, known)));
}

}  // namespace

std::vector<Model> load_models(std::span<const ModelRequest> requests, const WarningSink& warn) {
  std::vector<Model> models;
  for (const ModelRequest& request : requests) {
    Model model = request.version.empty() ? Model::from_file(request.path, request.settings)
                                          : Model::from_version(request.version, request.settings);
    if (std::ranges::count(models, model.name(), &Model::name) > 0) {
      fail_usage("two models are named \"{}\"; give one of them :name=ANOTHER", model.name());
    }
    for (const auto& [metric, options] : request.overloads) {
      if (!overload(model, metric, options)) check_unused_overload(metric, warn);
    }
    models.push_back(std::move(model));
  }
  return models;
}

Features gather_features(std::span<const Model> models, std::span<const FeatureRequest> requests,
                         const WarningSink& warn) {
  if (models.empty() && requests.empty())
    warn("nothing is computed: --no_prediction needs a --feature or a --model");
  Features features(warn);
  for (const Model& model : models) add_features(features, model);
  for (const FeatureRequest& request : requests) {
    try {
      features.add(request.metric, request.options);
    } catch (const Error& error) {
      if (request.preset.empty()) throw;
      fail(error.code(), "{} needs {}: {}", request.preset, request.metric, error.what());
    }
  }
  return features;
}

}  // namespace lockstep::job
