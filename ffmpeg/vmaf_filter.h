/* What the filters that score hardware frames share: the options of the libvmaf filter, models and features,
 * the pairing of frames, and the final scores and log. */
#ifndef AVFILTER_VMAF_FILTER_H
#define AVFILTER_VMAF_FILTER_H

#include <libvmaf.h>
#include <limits.h>
#include <stddef.h>

#include "filters.h"
#include "framesync.h"
#include "libavutil/hwcontext.h"
#include "libavutil/opt.h"

/* Gives the pair to the library under that index. A failure ends the run. */
typedef int (*VmafFilterScore)(AVFilterContext* ctx, const AVFrame* reference, const AVFrame* distorted,
                               unsigned index);

/* The first member of a filter's private context. */
typedef struct VmafFilter {
  const AVClass* class;
  FFFrameSync fs;

  char* log_path;
  char* log_fmt;
  char* pool;
  int n_threads;
  int n_subsample;
  char* model_option;
  char* feature_option;
  int precision;

  enum VmafOutputFormat log_format;
  enum VmafPoolingMethod pooling;
  VmafFilterScore score;
  VmafContext* vmaf;
  VmafModel** models;
  int model_count;
  unsigned frame_count;
  int ended; /* finished or failed */
} VmafFilter;

/* clang-format off */
#define VMAF_FILTER_FLAGS (AV_OPT_FLAG_FILTERING_PARAM | AV_OPT_FLAG_VIDEO_PARAM)
#define VMAF_FILTER_TEXT(name, help, member, initial) \
  {name, help, offsetof(VmafFilter, member), AV_OPT_TYPE_STRING, {.str = initial}, 0, 0, VMAF_FILTER_FLAGS}
#define VMAF_FILTER_COUNT(name, help, member, least, most) \
  {name, help, offsetof(VmafFilter, member), AV_OPT_TYPE_INT, {.i64 = least}, least, most, VMAF_FILTER_FLAGS}

/* In the libvmaf filter's order, since options may be given without their names. */
#define VMAF_FILTER_OPTIONS \
  VMAF_FILTER_TEXT("log_path", "file to write the log to", log_path, NULL), \
  VMAF_FILTER_TEXT("log_fmt", "format of the log: xml, json, csv or sub", log_fmt, "xml"), \
  VMAF_FILTER_TEXT("pool", "statistic to print: mean, min or harmonic_mean", pool, "mean"), \
  VMAF_FILTER_COUNT("n_threads", "threads for metrics that run on the CPU", n_threads, 0, INT_MAX), \
  VMAF_FILTER_COUNT("n_subsample", "score every n-th frame", n_subsample, 1, INT_MAX), \
  VMAF_FILTER_TEXT("model", "models, separated by |", model_option, "version=vmaf_v0.6.1"), \
  VMAF_FILTER_TEXT("feature", "further metrics, separated by |", feature_option, NULL), \
  VMAF_FILTER_COUNT("precision", "significant digits in the log; 0 is six decimals", precision, 0, 17)
/* clang-format on */

/* "main", which is the distorted video, and "reference". */
extern const AVFilterPad ff_vmaf_filter_inputs[2];

/* For the filter's init: makes the VmafContext and registers the models and features. */
int ff_vmaf_filter_init(AVFilterContext* ctx, VmafFilterScore score);

/* For the output's config_props. It checks that both inputs are hardware frames of one size, depth and
 * subsampling. Import the back end's state afterwards. */
int ff_vmaf_filter_config_output(AVFilterLink* outlink);

/* Prints the scores and writes the log when the inputs end, where a failure still fails the run. */
int ff_vmaf_filter_activate(AVFilterContext* ctx);

/* Does the same if the graph was stopped early, and closes the VmafContext. Free the state afterwards. */
void ff_vmaf_filter_uninit(AVFilterContext* ctx);

AVHWFramesContext* ff_vmaf_filter_frames(const AVFilterContext* ctx, int input);

/* VMAF_PIX_FMT_UNKNOWN unless it is grey, planar or semi-planar YUV with U first, in native byte order. */
enum VmafPixelFormat ff_vmaf_filter_pixel_format(enum AVPixelFormat format);

/* Passes on a result of the library, and logs "could not ACTION" if it is an error. */
int ff_vmaf_filter_check(AVFilterContext* ctx, int result, const char* action);

#endif
