// Implements libvmaf/model.h and libvmaf/feature.h.
#include <algorithm>
#include <memory>
#include <utility>

#include "capi/handles.h"
#include "capi/logger.h"
#include "lockstep/prediction.h"

using namespace lockstep;
using namespace lockstep::capi;

namespace {

using Loader = Model (*)(const char* source, const ModelSettings& settings);

ModelSettings to_settings(const VmafModelConfig* config) {
  if (config == nullptr) return {.warn = Logger::global().warnings()};
  return {.name = config->name != nullptr ? config->name : "",
          .disable_clip = (config->flags & VMAF_MODEL_FLAG_DISABLE_CLIP) != 0,
          .enable_transform = (config->flags & VMAF_MODEL_FLAG_ENABLE_TRANSFORM) != 0,
          .warn = Logger::global().warnings()};
}

Model from_version(const char* version, const ModelSettings& settings) {
  const bool is_known = std::ranges::count(model_versions(), required(version, "the version")) > 0;
  try {
    return Model::from_version(version, settings);
  } catch (const Error& error) {
    if (is_known) throw;
    throw FailedProbe(error.what());
  }
}

Model from_path(const char* path, const ModelSettings& settings) {
  return Model::from_file(required(path, "the path"), settings);
}

void load_single(VmafModel** model, const VmafModelConfig* config, Loader load, const char* source) {
  *required(model, "the model's address") = nullptr;
  Model loaded = load(source, to_settings(config));
  if (!loaded.members().empty())
    throw FailedProbe(fmt::format("{} is a collection, not a single model", source));
  *model = new VmafModel{std::move(loaded)};
}

void load_collection(VmafModel** model, VmafModelCollection** collection, const VmafModelConfig* config,
                     Loader load, const char* source) {
  if (collection != nullptr) *collection = nullptr;
  *required(model, "the model's address") = nullptr;
  required(collection, "the collection's address");
  Model loaded = load(source, to_settings(config));
  if (loaded.members().empty())
    throw FailedProbe(fmt::format("{} is a single model, not a collection", source));
  auto main = std::make_unique<VmafModel>(VmafModel{loaded.without_members()});
  *collection = new VmafModelCollection{std::move(loaded)};
  *model = main.release();
}

void overload_all(std::initializer_list<Model*> models, const char* metric,
                  VmafFeatureDictionary* dictionary) {
  required(metric, "the feature's name");
  required(dictionary, "the dictionary");
  for (Model* model : models) overload(*model, metric, dictionary->options);
  delete dictionary;
}

}  // namespace

int vmaf_feature_dictionary_set(VmafFeatureDictionary** dict, const char* key, const char* val) {
  return guarded(__func__, [&] {
    required(key, "the key");
    required(val, "the value");
    if (*required(dict, "the dictionary's address") == nullptr) *dict = new VmafFeatureDictionary;
    (*dict)->options.insert_or_assign(key, val);
  });
}

int vmaf_feature_dictionary_free(VmafFeatureDictionary** dict) {
  return guarded(__func__,
                 [&] { delete std::exchange(*required(dict, "the dictionary's address"), nullptr); });
}

int vmaf_model_load(VmafModel** model, VmafModelConfig* cfg, const char* version) {
  return guarded(__func__, [&] { load_single(model, cfg, from_version, version); });
}

int vmaf_model_load_from_path(VmafModel** model, VmafModelConfig* cfg, const char* path) {
  return guarded(__func__, [&] { load_single(model, cfg, from_path, path); });
}

int vmaf_model_collection_load(VmafModel** model, VmafModelCollection** model_collection,
                               VmafModelConfig* cfg, const char* version) {
  return guarded(__func__, [&] { load_collection(model, model_collection, cfg, from_version, version); });
}

int vmaf_model_collection_load_from_path(VmafModel** model, VmafModelCollection** model_collection,
                                         VmafModelConfig* cfg, const char* path) {
  return guarded(__func__, [&] { load_collection(model, model_collection, cfg, from_path, path); });
}

int vmaf_model_feature_overload(VmafModel* model, const char* feature_name,
                                VmafFeatureDictionary* opts_dict) {
  return guarded(__func__,
                 [&] { overload_all({&required(model, "the model")->model}, feature_name, opts_dict); });
}

int vmaf_model_collection_feature_overload(VmafModel* model, VmafModelCollection** model_collection,
                                           const char* feature_name, VmafFeatureDictionary* opts_dict) {
  return guarded(__func__, [&] {
    VmafModelCollection* collection = *required(model_collection, "the collection's address");
    overload_all({&required(model, "the model")->model, &required(collection, "the collection")->model},
                 feature_name, opts_dict);
  });
}

void vmaf_model_destroy(VmafModel* model) { delete model; }

void vmaf_model_collection_destroy(VmafModelCollection* model_collection) { delete model_collection; }

const void* vmaf_model_version_next(const void* prev, const char** version) {
  const char* found = nullptr;
  guarded(__func__, [&] {
    bool is_past_previous = prev == nullptr;
    for (const std::string_view name : model_versions()) {
      if (is_past_previous && model_available(name)) {
        found = name.data();
        return;
      }
      is_past_previous |= name.data() == prev;
    }
  });
  if (found != nullptr && version != nullptr) *version = found;
  return found;
}
