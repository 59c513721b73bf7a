/* Models, which turn the scores of metrics into one. Functions return 0 or a negative errno.
 * A model may serve several contexts, and may be destroyed before or after them. */
#ifndef LIBVMAF_MODEL_H
#define LIBVMAF_MODEL_H

#include <stdint.h>

#include "feature.h"
#include "macros.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct VmafModel VmafModel;
typedef struct VmafModelCollection VmafModelCollection;

enum VmafModelFlags {
  VMAF_MODEL_FLAGS_DEFAULT = 0,
  VMAF_MODEL_FLAG_DISABLE_CLIP = 1 << 0, /* scores may leave the model's range */
  VMAF_MODEL_FLAG_ENABLE_TRANSFORM = 1
                                     << 1, /* applies a transform that the file leaves off, such as "phone" */
  VMAF_MODEL_FLAG_DISABLE_TRANSFORM = 1 << 2 /* has no effect, as in libvmaf */
};

typedef struct VmafModelConfig {
  const char* name; /* of the score's column; copied. NULL is "vmaf", or "vmaf_estimate" for that model */
  uint64_t flags;   /* of enum VmafModelFlags */
} VmafModelConfig;

enum VmafModelCollectionScoreType {
  VMAF_MODEL_COLLECTION_SCORE_UNKNOWN,
  VMAF_MODEL_COLLECTION_SCORE_BOOTSTRAP
};

typedef struct VmafModelCollectionScore {
  enum VmafModelCollectionScoreType type;
  struct {
    double bagging_score; /* the members' mean */
    double stddev;
    struct {
      struct {
        double lo, hi;
      } p95; /* the 95 % confidence interval */
    } ci;
  } bootstrap;
} VmafModelCollectionScore;

/* Load a single model: a version such as "vmaf_v0.6.1", or a JSON file. cfg may be NULL. Anything unknown,
 * unreadable or malformed, and a collection, gives -EINVAL and leaves NULL in *model. */
VMAF_EXPORT int vmaf_model_load(VmafModel** model, VmafModelConfig* cfg, const char* version);
VMAF_EXPORT int vmaf_model_load_from_path(VmafModel** model, VmafModelConfig* cfg, const char* path);

/* The same for a collection. Its main model and its members are two objects; destroy both. */
VMAF_EXPORT int vmaf_model_collection_load(VmafModel** model, VmafModelCollection** model_collection,
                                           VmafModelConfig* cfg, const char* version);
VMAF_EXPORT int vmaf_model_collection_load_from_path(VmafModel** model,
                                                     VmafModelCollection** model_collection,
                                                     VmafModelConfig* cfg, const char* path);

/* Set options for the model's features that come from the metric feature_name, such as "vif". Call them
 * before registering the model. They succeed if it has no such feature, and consume opts_dict on success. */
VMAF_EXPORT int vmaf_model_feature_overload(VmafModel* model, const char* feature_name,
                                            VmafFeatureDictionary* opts_dict);
VMAF_EXPORT int vmaf_model_collection_feature_overload(VmafModel* model,
                                                       VmafModelCollection** model_collection,
                                                       const char* feature_name,
                                                       VmafFeatureDictionary* opts_dict);

/* NULL is allowed. */
VMAF_EXPORT void vmaf_model_destroy(VmafModel* model);
VMAF_EXPORT void vmaf_model_collection_destroy(VmafModelCollection* model_collection);

/* Walks the versions that can be loaded: pass NULL, then each result. Sets *version unless that is NULL.
 * At the end it returns NULL and leaves *version alone. An addition of VMAFx. */
VMAF_EXPORT const void* vmaf_model_version_next(const void* prev, const char** version);

#ifdef __cplusplus
}
#endif

#endif
