#include "app/chunk/recipe.h"

#include <algorithm>

#include "core/fail.h"
#include "core/read_file.h"
#include "core/within.h"
#include "engine/request.h"

namespace lockstep::chunk {
namespace {

std::vector<OptionMap*> options_in(Model& model) {
  std::vector<OptionMap*> options;
  const auto add = [&](Model& one) {
    for (size_t i = 0; i < one.inputs().size(); ++i) options.push_back(&one.options_of(i));
  };
  add(model);
  std::ranges::for_each(model.members(), add);
  return options;
}

StoredModel store(const job::ModelRequest& request, const std::string& label, Model model) {
  StoredModel stored{.name = model.name(),
                     .disable_clip = request.settings.disable_clip,
                     .enable_transform = request.settings.enable_transform};
  if (request.version.empty()) {
    stored.text = within(fmt::format("model \"{}\"", request.path),
                         [&] { return read_file_up_to(request.path, Model::kMaxBytes); });
    if (stored.text.empty())
      fail("a chunk holds its models, and \"{}\" cannot be read twice; give the model as a file, not a pipe",
           request.path);
  } else {
    stored.version = label;
  }
  for (const OptionMap* options : options_in(model)) stored.options.push_back(*options);
  return stored;
}

}  // namespace

Recipe recipe_of(const job::Settings& settings, const job::Rendition& rendition) {
  Recipe recipe{rendition.format, rendition.measured, settings.colours, std::max(settings.subsample, 1U),
                settings.predict};
  for (const auto& request : rendition.features.requests())
    recipe.features.push_back({std::string(request->metric->name), request->options.changed()});
  for (size_t i = 0; i < rendition.models.size(); ++i) {
    recipe.models.push_back(store(settings.models.at(i), rendition.model_labels[i], rendition.models[i]));
  }
  return recipe;
}

Features features_of(const Recipe& recipe) {
  Features features(job::throw_if_error);
  for (const StoredFeature& feature : recipe.features) features.add(feature.metric, feature.options);
  return features;
}

Plan plan_of(const Recipe& recipe) {
  for (const StoredFeature& feature : recipe.features) {
    for (const auto& [name, value] : feature.options) {
      if (name.ends_with("_path"))
        fail("{}: {} writes files, which chunks cannot do; leave that option out, or score without chunks",
             feature.metric, name);
    }
  }
  return {features_of(recipe), recipe.measured, {.subsample = recipe.subsample}};
}

std::vector<Model> models_of(const Recipe& recipe) {
  std::vector<Model> models;
  for (const StoredModel& stored : recipe.models) {
    const ModelSettings settings{stored.name, stored.disable_clip, stored.enable_transform};
    Model& model =
        models.emplace_back(stored.version.empty() ? Model::from_json(stored.text, settings)
                                                   : Model::from_version(stored.version, settings));
    const std::vector<OptionMap*> options = options_in(model);
    if (options.size() != stored.options.size())
      fail("the model {} has different inputs in this build than in the one that wrote the chunk",
           stored.name);
    for (size_t i = 0; i < options.size(); ++i) *options[i] = stored.options[i];
  }
  return models;
}

}  // namespace lockstep::chunk
