/* Scoring a distorted video against its reference: the interface of libvmaf 3.2.
 *
 * Make a context, register models and features, read the pictures, flush, take the scores, close.
 * Functions return 0 or a negative errno. A refused call logs its reason and leaves the context usable.
 * Use a context from one thread at a time; only fetching pictures is free of that rule. */
#ifndef LIBVMAF_LIBVMAF_H
#define LIBVMAF_LIBVMAF_H

#include <stdint.h>
#include <stdio.h>

#include "feature.h"
#include "macros.h"
#include "model.h"
#include "picture.h"

#ifdef __cplusplus
extern "C" {
#endif

enum VmafLogLevel {
  VMAF_LOG_LEVEL_NONE,
  VMAF_LOG_LEVEL_ERROR,
  VMAF_LOG_LEVEL_WARNING,
  VMAF_LOG_LEVEL_INFO,
  VMAF_LOG_LEVEL_DEBUG
};

enum VmafOutputFormat {
  VMAF_OUTPUT_FORMAT_NONE,
  VMAF_OUTPUT_FORMAT_XML,
  VMAF_OUTPUT_FORMAT_JSON,
  VMAF_OUTPUT_FORMAT_CSV,
  VMAF_OUTPUT_FORMAT_SUB
};

enum VmafPoolingMethod {
  VMAF_POOL_METHOD_UNKNOWN,
  VMAF_POOL_METHOD_MIN,
  VMAF_POOL_METHOD_MAX,
  VMAF_POOL_METHOD_MEAN,
  VMAF_POOL_METHOD_HARMONIC_MEAN, /* of the scores plus one, less one */
  VMAF_POOL_METHOD_NB
};

/* All zeros is valid. */
typedef struct VmafConfiguration {
  enum VmafLogLevel log_level; /* for stderr; the latest also holds for functions that take no context */
  unsigned n_threads;          /* CPU workers; 0 scores on the calling thread */
  unsigned n_subsample;        /* above 1, only indices that are multiples of it are scored */
  uint64_t
      cpumask; /* set bits forbid: 1 SSE2 or NEON, 2 SSSE3, 4 SSE4.1, 8 AVX2, 16 AVX-512, 32 Ice Lake's */
  uint64_t gpumask; /* anything but 0 keeps models and plain feature names off the GPU */
} VmafConfiguration;

typedef struct VmafPictureConfiguration {
  struct {
    unsigned w, h;
    unsigned bpc;
    enum VmafPixelFormat pix_fmt;
  } pic_params;
  unsigned pic_cnt;
} VmafPictureConfiguration;

typedef struct VmafContext VmafContext;

/* The environment variable VMAF_BACKEND (cpu, auto, cuda, vulkan, or one with a device as in cuda:1) says
 * where the context scores. This call opens no GPU, but it fails if the back end that is named is missing. */
VMAF_EXPORT int vmaf_init(VmafContext** vmaf, VmafConfiguration cfg);

/* Request the metrics that a model, or a collection's members, read. Register before the first picture. */
VMAF_EXPORT int vmaf_use_features_from_model(VmafContext* vmaf, VmafModel* model);
VMAF_EXPORT int vmaf_use_features_from_model_collection(VmafContext* vmaf,
                                                        VmafModelCollection* model_collection);

/* Requests a metric, such as "psnr". opts_dict may be NULL; it is consumed on success, and stays yours on
 * failure. */
VMAF_EXPORT int vmaf_use_feature(VmafContext* vmaf, const char* feature_name,
                                 VmafFeatureDictionary* opts_dict);

/* Stores a score of your own under any name, once per index. Models can predict from such scores alone. */
VMAF_EXPORT int vmaf_import_feature_score(VmafContext* vmaf, const char* feature_name, double value,
                                          unsigned index);

/* Submits a pair, and waits only while too many are in flight. On success it takes both pictures and zeroes
 * both structs; on failure they stay yours. The first pair fixes the size and the format. With a motion
 * metric, as every VMAF model has, indices must run 0, 1, 2, ...; otherwise they only must not repeat.
 *
 * NULL for both pictures flushes: it ends the stream and completes the last scores. */
VMAF_EXPORT int vmaf_read_pictures(VmafContext* vmaf, VmafPicture* ref, VmafPicture* dist, unsigned index);

/* Give one frame's score, waiting for the frame if it is in flight. A score that depends on motion exists
 * once the next pair has been read (the next two for an hfr model), or after the flush. A model's score is
 * also stored under its name. A feature goes by its name in models or in logs. On failure the score is
 * NaN. */
VMAF_EXPORT int vmaf_score_at_index(VmafContext* vmaf, VmafModel* model, double* score, unsigned index);
VMAF_EXPORT int vmaf_score_at_index_model_collection(VmafContext* vmaf, VmafModelCollection* model_collection,
                                                     VmafModelCollectionScore* score, unsigned index);
VMAF_EXPORT int vmaf_feature_score_at_index(VmafContext* vmaf, const char* feature_name, double* score,
                                            unsigned index);

/* The same, pooled over the frames from index_low to index_high, both included, that subsampling keeps. */
VMAF_EXPORT int vmaf_score_pooled(VmafContext* vmaf, VmafModel* model, enum VmafPoolingMethod pool_method,
                                  double* score, unsigned index_low, unsigned index_high);
VMAF_EXPORT int vmaf_score_pooled_model_collection(VmafContext* vmaf, VmafModelCollection* model_collection,
                                                   enum VmafPoolingMethod pool_method,
                                                   VmafModelCollectionScore* score, unsigned index_low,
                                                   unsigned index_high);
VMAF_EXPORT int vmaf_feature_score_pooled(VmafContext* vmaf, const char* feature_name,
                                          enum VmafPoolingMethod pool_method, double* score,
                                          unsigned index_low, unsigned index_high);

/* Sets up a pool of host pictures, of which you may hold pic_cnt, and at least two, at a time. Pictures that
 * vmaf_read_pictures has taken do not count, so a small pool cannot stall the stream. */
VMAF_EXPORT int vmaf_preallocate_pictures(VmafContext* vmaf, VmafPictureConfiguration cfg);

/* Takes a picture from the pool, waiting while you hold them all. Its samples are stale. It may outlive the
 * context. */
VMAF_EXPORT int vmaf_fetch_preallocated_picture(VmafContext* vmaf, VmafPicture* pic);

/* Writes a log of the stored scores. A model is in it only for the frames whose score has been asked for. */
VMAF_EXPORT int vmaf_write_output(VmafContext* vmaf, const char* output_path, enum VmafOutputFormat fmt);

/* The same with a printf format for scores: %f, %e or %g with an optional precision, such as "%.17g". NULL is
 * "%.6f". An addition of VMAFx. */
VMAF_EXPORT int vmaf_write_output_with_format(VmafContext* vmaf, const char* output_path,
                                              enum VmafOutputFormat fmt, const char* score_format);

/* Stops the work in flight and frees the context. It needs no flush. */
VMAF_EXPORT int vmaf_close(VmafContext* vmaf);

/* A static string, which logs carry too. */
VMAF_EXPORT const char* vmaf_version(void);

#ifdef __cplusplus
}
#endif

#endif
