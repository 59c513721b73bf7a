// Implements libvmaf/libvmaf.h.
#include <cmath>

#include "capi/context.h"
#include "capi/handles.h"
#include "capi/host_cache.h"

using namespace lockstep;
using namespace lockstep::capi;

namespace {

Pooling to_pooling(VmafPoolingMethod method) {
  switch (method) {
    case VMAF_POOL_METHOD_MIN: return &Statistics::min;
    case VMAF_POOL_METHOD_MAX: return &Statistics::max;
    case VMAF_POOL_METHOD_MEAN: return &Statistics::mean;
    case VMAF_POOL_METHOD_HARMONIC_MEAN: return &Statistics::harmonic_mean;
    default: fail("{} is not a pooling method", static_cast<int>(method));
  }
}

LogFormat to_log_format(VmafOutputFormat format) {
  switch (format) {
    case VMAF_OUTPUT_FORMAT_XML: return LogFormat::kXml;
    case VMAF_OUTPUT_FORMAT_JSON: return LogFormat::kJson;
    case VMAF_OUTPUT_FORMAT_CSV: return LogFormat::kCsv;
    case VMAF_OUTPUT_FORMAT_SUB: return LogFormat::kSub;
    default: fail("{} is not a log format", static_cast<int>(format));
  }
}

void store(double* target, double score) { *target = score; }

void store(VmafModelCollectionScore* target, const CollectionScore& score) {
  *target = {VMAF_MODEL_COLLECTION_SCORE_BOOTSTRAP, {score.bagging, score.stddev, {{score.low, score.high}}}};
}

void set_to_nan(double* target) { *target = NAN; }

void set_to_nan(VmafModelCollectionScore* target) {
  *target = {VMAF_MODEL_COLLECTION_SCORE_UNKNOWN, {NAN, NAN, {{NAN, NAN}}}};
}

// Stores the result of `read` once the frames up to `last` are scored. FFmpeg prints the score even after a
// failure, so it is NaN in that case.
template <class Score, class Read>
int get_score(const char* function, VmafContext* vmaf, Score* score, uint32_t last, const Read& read) {
  if (score != nullptr) set_to_nan(score);
  return guarded(function, vmaf, [&](Context& context) {
    required(score, "the score's address");
    ScoreStore& scores = context.scores(last);
    try {
      store(score, read(scores));
    } catch (const Error& error) {
      if (!context.may_be_pending(last)) throw;
      fail(error.code(), "{} (the stream has not been flushed, and motion and cvvdp need the next frame)",
           error.what());
    }
  });
}

Predictor& predictor(ScoreStore& scores, const VmafModel* model) {
  return scores.predictor(required(model, "the model")->model);
}

Predictor& predictor(ScoreStore& scores, const VmafModelCollection* collection) {
  return scores.predictor(required(collection, "the collection")->model);
}

const Column& column(const ScoreStore& scores, const char* name) {
  return scores.column(required(name, "the feature's name"));
}

}  // namespace

int vmaf_init(VmafContext** vmaf, VmafConfiguration cfg) {
  Logger(cfg.log_level).make_global();
  return guarded(__func__, Logger(cfg.log_level), [&] {
    *required(vmaf, "the context's address") = nullptr;
    *vmaf = new VmafContext(cfg);
  });
}

int vmaf_use_features_from_model(VmafContext* vmaf, VmafModel* model) {
  return guarded(__func__, vmaf, [&](Context& context) {
    context.request([&](Features& features) { add_features(features, required(model, "the model")->model); });
  });
}

int vmaf_use_features_from_model_collection(VmafContext* vmaf, VmafModelCollection* model_collection) {
  return guarded(__func__, vmaf, [&](Context& context) {
    context.request([&](Features& features) {
      add_features(features, required(model_collection, "the collection")->model);
    });
  });
}

int vmaf_use_feature(VmafContext* vmaf, const char* feature_name, VmafFeatureDictionary* opts_dict) {
  return guarded(__func__, vmaf, [&](Context& context) {
    context.request([&](Features& features) {
      features.add(required(feature_name, "the feature's name"),
                   opts_dict != nullptr ? opts_dict->options : OptionMap());
    });
    delete opts_dict;
  });
}

int vmaf_import_feature_score(VmafContext* vmaf, const char* feature_name, double value, unsigned index) {
  return guarded(__func__, vmaf, [&](Context& context) {
    context.import(required(feature_name, "the feature's name"), index, value);
  });
}

int vmaf_read_pictures(VmafContext* vmaf, VmafPicture* ref, VmafPicture* dist, unsigned index) {
  return guarded(__func__, vmaf, [&](Context& context) {
    if (ref == nullptr && dist == nullptr) return context.flush();
    context.read(*required(ref, "the reference picture"), *required(dist, "the distorted picture"), index);
  });
}

int vmaf_score_at_index(VmafContext* vmaf, VmafModel* model, double* score, unsigned index) {
  return get_score(__func__, vmaf, score, index,
                   [&](ScoreStore& scores) { return predictor(scores, model).score(index); });
}

int vmaf_score_at_index_model_collection(VmafContext* vmaf, VmafModelCollection* model_collection,
                                         VmafModelCollectionScore* score, unsigned index) {
  return get_score(__func__, vmaf, score, index, [&](ScoreStore& scores) {
    return predictor(scores, model_collection).collection_score(index);
  });
}

int vmaf_feature_score_at_index(VmafContext* vmaf, const char* feature_name, double* score, unsigned index) {
  return get_score(__func__, vmaf, score, index, [&](ScoreStore& scores) {
    return pool(column(scores, feature_name), {index, index}).min;
  });
}

int vmaf_score_pooled(VmafContext* vmaf, VmafModel* model, VmafPoolingMethod pool_method, double* score,
                      unsigned index_low, unsigned index_high) {
  return get_score(__func__, vmaf, score, index_high, [&](ScoreStore& scores) {
    const Pooling method = to_pooling(pool_method);
    return predictor(scores, model)
               .pooled_score(vmaf->range(index_low, index_high), vmaf->prediction_threads()).*
           method;
  });
}

int vmaf_score_pooled_model_collection(VmafContext* vmaf, VmafModelCollection* model_collection,
                                       VmafPoolingMethod pool_method, VmafModelCollectionScore* score,
                                       unsigned index_low, unsigned index_high) {
  return get_score(__func__, vmaf, score, index_high, [&](ScoreStore& scores) {
    return predictor(scores, model_collection)
        .pooled_collection_score(vmaf->range(index_low, index_high), to_pooling(pool_method));
  });
}

int vmaf_feature_score_pooled(VmafContext* vmaf, const char* feature_name, VmafPoolingMethod pool_method,
                              double* score, unsigned index_low, unsigned index_high) {
  return get_score(__func__, vmaf, score, index_high, [&](ScoreStore& scores) {
    const Pooling method = to_pooling(pool_method);
    const std::optional<double> whole =
        vmaf->aggregate(required(feature_name, "the feature's name"), index_low, index_high);
    return whole ? *whole : pool(column(scores, feature_name), vmaf->range(index_low, index_high)).*method;
  });
}

int vmaf_preallocate_pictures(VmafContext* vmaf, VmafPictureConfiguration cfg) {
  return guarded(__func__, vmaf,
                 [&](Context& context) { context.preallocate(to_format(cfg.pic_params), cfg.pic_cnt); });
}

int vmaf_fetch_preallocated_picture(VmafContext* vmaf, VmafPicture* pic) {
  return guarded(__func__, vmaf, [&](Context& context) {
    *required(pic, "the picture") = {};
    *pic = context.fetch();
  });
}

int vmaf_write_output(VmafContext* vmaf, const char* output_path, VmafOutputFormat fmt) {
  return guarded(__func__, vmaf, [&](Context& context) {
    context.write(required(output_path, "the path"), to_log_format(fmt), {});
  });
}

int vmaf_write_output_with_format(VmafContext* vmaf, const char* output_path, VmafOutputFormat fmt,
                                  const char* score_format) {
  return guarded(__func__, vmaf, [&](Context& context) {
    context.write(required(output_path, "the path"), to_log_format(fmt),
                  Precision::from_printf(score_format != nullptr ? score_format : "%.6f"));
  });
}

int vmaf_close(VmafContext* vmaf) {
  return guarded(__func__, vmaf, [&](Context& /*context*/) {
    delete vmaf;
    trim_picture_cache();
  });
}

const char* vmaf_version() { return version(); }
