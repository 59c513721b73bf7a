#include "app/job/models.h"

#include <algorithm>
#include <mutex>
#include <tuple>

#include "app/job/messages.h"
#include "app/job/model_choice.h"
#include "app/job/score_settings.h"
#include "core/fail.h"
#include "core/nearest_name.h"
#include "core/usage_error.h"
#include "core/within.h"
#include "engine/request.h"
#include "hdr/colour.h"
#include "lockstep/prediction.h"

namespace lockstep::job {
namespace {

// Applies the request's options to the model's metrics. Scripts that work with any model give the same
// options to a metric and to its float twin, so an unused twin is not an error.
void apply_overloads(Model& model, const ModelRequest& request) {
  std::vector<std::string_view> read;
  for (const ModelInput& input : model.inputs()) {
    if (const Metric* metric = find_output(input.output).metric) read.push_back(metric->name);
  }
  constexpr std::string_view kFloat = "float_";
  for (const auto& [metric, options] : request.overloads) {
    if (overload(model, metric, options)) continue;
    const std::string twin =
        metric.starts_with(kFloat) ? metric.substr(kFloat.size()) : std::string(kFloat) + metric;
    const auto of_twin = request.overloads.find(twin);
    const bool twin_is_read = std::ranges::count(read, twin) > 0;
    if (twin_is_read && of_twin != request.overloads.end() && of_twin->second == options) continue;
    fail_usage(kUnusedOverload, request.label(), metric, twin_is_read ? twin : nearest_name(metric, read));
  }
}

// Caches the latest model, since parsing takes as long as scoring a few small frames, which Python's users do
// in a loop. Only built-in models are cached, as a file may change.
Model load_version(const std::string& version, const ModelSettings& settings) {
  if (model_file(version)) return Model::from_version(version, settings);
  using Key = std::tuple<std::string, std::string, bool, bool>;
  static std::mutex mutex;
  static std::optional<std::pair<Key, Model>> latest;
  const Key key{version, settings.name, settings.disable_clip, settings.enable_transform};
  const std::scoped_lock lock(mutex);
  if (!latest || latest->first != key) latest = {key, Model::from_version(version, settings)};
  return latest->second;
}

bool reads_cambi(const ModelInput& input) { return input.output.starts_with("Cambi_feature_"); }

// Adds the options unless the user or the model has set any of them. Returns true if anything was added.
bool add_cambi_options(Model& model, const OptionMap& options,
                       std::initializer_list<std::string_view> aliases) {
  bool added = false;
  for (size_t i = 0; i < model.inputs().size(); ++i) {
    OptionMap& own = model.options_of(i);
    const auto has = [&](std::string_view name) { return own.contains(name); };
    if (!reads_cambi(model.inputs()[i]) || std::ranges::any_of(options, has, &OptionMap::value_type::first) ||
        std::ranges::any_of(aliases, has)) {
      continue;
    }
    own.insert(options.begin(), options.end());
    added = true;
  }
  for (Model& member : model.members()) added |= add_cambi_options(member, options, aliases);
  return added;
}

// Returns the size, enlarged if necessary to the smallest that CAMBI can analyse.
video::Size enlarged_for_cambi(const video::Size& size) {
  constexpr video::Size kLeast{180, 150};
  constexpr int kLeastLongSide = 216;
  const bool upright = size.height > size.width;
  return {std::max(size.width, upright ? kLeast.width : kLeastLongSide),
          std::max(size.height, upright ? kLeastLongSide : kLeast.height)};
}

}  // namespace

std::vector<Model> load_models(std::span<const ModelRequest> requests) {
  std::vector<Model> models;
  for (const ModelRequest& request : requests) {
    ModelSettings settings = request.settings;
    settings.warn = throw_if_error;
    Model model = request.version.empty() ? Model::from_file(request.path, settings)
                                          : load_version(possible_versions(request).front(), settings);
    if (std::ranges::count(models, model.name(), &Model::name) > 0) fail_usage(kModelNameTaken, model.name());
    if (settings.enable_transform && !model.has_transform()) fail_usage(kNoTransform, request.label());
    apply_overloads(model, request);
    models.push_back(std::move(model));
  }
  return models;
}

Features gather_features(std::span<const Model> models, std::span<const FeatureRequest> requests) {
  Features features(throw_if_error);
  for (const Model& model : models) add_features(features, model);
  for (const FeatureRequest& request : requests) {
    const auto add = [&] { features.add(request.metric, request.options); };
    request.preset.empty() ? add() : within(fmt::format("{} needs {}", request.preset, request.metric), add);
  }
  return features;
}

void assign_models(Rendition& rendition, const Settings& settings, const std::vector<Model>& loaded,
                   std::span<const video::SourceInfo> videos, const WarningSink& report) {
  if (settings.models.empty() && settings.features.empty()) report(diagnose(kNothingComputed));
  const std::vector<ModelRequest> chosen = choose_models(settings, videos, rendition.video, report);
  const bool unchanged =
      std::ranges::equal(chosen, settings.models, {}, &ModelRequest::version, &ModelRequest::version);
  rendition.models = unchanged ? loaded : load_models(chosen);
  for (const ModelRequest& request : chosen) rendition.model_labels.push_back(request.label());
}

void assign_plan(Rendition& rendition, const Plan& plan, const Settings& settings,
                 const WarningSink& report) {
  rendition.plan = plan;
  rendition.columns = plan.steps().columns;
  rendition.placements = plan.placements();
  rendition.measured = plan.scored_format();
  if (const auto& target = rendition.features.conversion_target())
    report(diagnose(kModelConverts, rendition.measured.describe(), describe(target->colour)));
  rendition.score_settings = describe_score_settings(rendition);
  const Features asked_for = gather_features({}, settings.features);
  for (const auto& request : asked_for.requests()) {
    for (const Output& output : request->metric->outputs)
      rendition.feature_columns.push_back(
          column_names(output, request->options_for(rendition.measured)).log_name);
  }
}

int least_depth(std::span<const Model> models) {
  const auto is_v1 = [](const Model& model) { return std::ranges::any_of(model.inputs(), reads_cambi); };
  return std::ranges::any_of(models, is_v1) ? 10 : 8;
}

void describe_encode(Rendition& rendition, const video::Recipe& recipe, const WarningSink& report) {
  const Format& scored = rendition.format;
  const Format& stored = rendition.video.format;
  const video::Size size =
      enlarged_for_cambi(recipe.crop ? video::Size{recipe.crop->width, recipe.crop->height}
                                     : video::Size{stored.width, stored.height});
  const bool enlarged = size != video::Size{scored.width, scored.height} && size.width <= scored.width &&
                        size.height <= scored.height;
  for (Model& model : rendition.models) {
    if (enlarged &&
        add_cambi_options(
            model, {{"enc_width", std::to_string(size.width)}, {"enc_height", std::to_string(size.height)}},
            {"encw", "ench"})) {
      report(diagnose(kEncodeSize, rendition.video.path, size.width, size.height));
    }
    if (stored.depth < scored.depth &&
        add_cambi_options(model, {{"enc_bitdepth", std::to_string(stored.depth)}}, {"encbd"}))
      report(diagnose(kEncodeDepth, rendition.video.path, stored.depth));
  }
}

}  // namespace lockstep::job
