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

std::string v1_version(bool ultra_hd, bool high_rate) {
  return fmt::format("vmaf_v1.0.16_{}{}", high_rate ? "hfr_" : "", ultra_hd ? "1d5h_2160" : "3d0h");
}

bool reads_cambi(const ModelInput& input) { return input.output.starts_with("Cambi_feature_"); }

// What the user or the model has set stays. Returns whether anything was added.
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

// The least size from this one up that CAMBI can analyse.
input::Size enlarged_for_cambi(const input::Size& size) {
  constexpr input::Size kLeast{180, 150};
  constexpr int kLeastLongSide = 216;
  const bool upright = size.height > size.width;
  return {std::max(size.width, upright ? kLeast.width : kLeastLongSide),
          std::max(size.height, upright ? kLeastLongSide : kLeast.height)};
}

}  // namespace

std::vector<Model> load_models(std::span<const ModelRequest> requests, const WarningSink& warn) {
  std::vector<Model> models;
  for (const ModelRequest& request : requests) {
    Model model = request.version.empty()
                      ? Model::from_file(request.path, request.settings)
                      : Model::from_version(
                            request.version == kAutomaticModel ? v1_version(false, false) : request.version,
                            request.settings);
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

std::string choose_model(const input::SourceInfo& reference, const input::SourceInfo& distorted,
                         const input::InputSettings& settings, const WarningSink& announce) {
  // Between the sizes and the rates that the models were made for.
  constexpr int64_t kMostHdSamples = int64_t{2560} * 1600;
  constexpr double kMostOrdinaryRate = 40;
  const input::Size size =
      settings.display.value_or(input::Size{reference.format.width, reference.format.height});
  std::optional<double> rate = distorted.frame_rate ? distorted.frame_rate : reference.frame_rate;
  if (settings.deinterlace && distorted.scan == input::Scan::kInterlaced)
    rate = std::max(rate, reference.frame_rate);
  std::string version =
      v1_version(int64_t{size.width} * size.height > kMostHdSamples, rate.value_or(0) > kMostOrdinaryRate);
  announce(fmt::format("-m auto: {} suits {}x{} at {}", version, size.width, size.height,
                       rate ? fmt::format("{:.5g} fps", *rate) : "an unknown frame rate, taken as ordinary"));
  return version;
}

int least_depth(std::span<const Model> models) {
  const auto is_v1 = [](const Model& model) { return std::ranges::any_of(model.inputs(), reads_cambi); };
  return std::ranges::any_of(models, is_v1) ? 10 : 8;
}

void describe_encode(Rendition& rendition, const input::Recipe& recipe, const WarningSink& announce) {
  const Format& scored = rendition.format;
  const Format& stored = rendition.video.format;
  const input::Size size =
      enlarged_for_cambi(recipe.crop ? input::Size{recipe.crop->width, recipe.crop->height}
                                     : input::Size{stored.width, stored.height});
  const bool enlarged = size != input::Size{scored.width, scored.height} && size.width <= scored.width &&
                        size.height <= scored.height;
  for (Model& model : rendition.models) {
    if (enlarged &&
        add_cambi_options(
            model, {{"enc_width", std::to_string(size.width)}, {"enc_height", std::to_string(size.height)}},
            {"encw", "ench"})) {
      announce(fmt::format("CAMBI analyses \"{}\" at {}x{}", rendition.video.path, size.width, size.height));
    }
    if (stored.depth < scored.depth &&
        add_cambi_options(model, {{"enc_bitdepth", std::to_string(stored.depth)}}, {"encbd"}))
      announce(fmt::format("CAMBI takes \"{}\" as {}-bit", rendition.video.path, stored.depth));
  }
}

void warn_of_hdr(const Rendition& rendition, const input::SourceInfo& reference, const WarningSink& warn) {
  const input::SourceInfo& video = reference.colour.hdr() ? reference : rendition.video;
  if (!video.colour.hdr()) return;
  for (const std::string& label : rendition.model_labels) {
    warn(fmt::format("\"{}\" is {} video, and the SDR model {} is not calibrated for it", video.path,
                     video.colour.transfer == "smpte2084" ? "PQ" : "HLG", label));
  }
}

}  // namespace lockstep::job
