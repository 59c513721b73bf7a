#include "vmaf_filter.h"

#include <stdio.h>
#include <string.h>

#include "libavutil/avstring.h"
#include "libavutil/dict.h"
#include "libavutil/mem.h"
#include "libavutil/pixdesc.h"

const AVFilterPad ff_vmaf_filter_inputs[2] = {
    {.name = "main", .type = AVMEDIA_TYPE_VIDEO},
    {.name = "reference", .type = AVMEDIA_TYPE_VIDEO},
};

typedef struct Choice {
  const char* name;
  int value;
} Choice;

static const Choice log_formats[] = {{"xml", VMAF_OUTPUT_FORMAT_XML},
                                     {"json", VMAF_OUTPUT_FORMAT_JSON},
                                     {"csv", VMAF_OUTPUT_FORMAT_CSV},
                                     {"sub", VMAF_OUTPUT_FORMAT_SUB},
                                     {NULL}};
static const Choice poolings[] = {{"mean", VMAF_POOL_METHOD_MEAN},
                                  {"min", VMAF_POOL_METHOD_MIN},
                                  {"harmonic_mean", VMAF_POOL_METHOD_HARMONIC_MEAN},
                                  {NULL}};
static const Choice truths[] = {{"false", 0}, {"true", 1}, {NULL}};

/* Returns the value, or an error. */
static int choose(AVFilterContext* ctx, const char* option, const char* text, const Choice* choices) {
  char names[64] = "";
  for (const Choice* choice = choices; choice->name; choice++) {
    if (!av_strcasecmp(text, choice->name)) return choice->value;
    av_strlcatf(names, sizeof(names), "%s%s", choice == choices ? "" : ", ", choice->name);
  }
  av_log(ctx, AV_LOG_ERROR, "%s must be one of %s; it is \"%s\"\n", option, names, text);
  return AVERROR(EINVAL);
}

int ff_vmaf_filter_check(AVFilterContext* ctx, int result, const char* action) {
  if (result >= 0) return result;
  av_log(ctx, AV_LOG_ERROR, "could not %s; the line that starts with \"libvmaf\" says why\n", action);
  return AVERROR(-result);
}

static const char* value_of(const AVDictionary* settings, const char* key, const char* otherwise) {
  const AVDictionaryEntry* entry = av_dict_get(settings, key, NULL, AV_DICT_MATCH_CASE);
  return entry ? entry->value : otherwise;
}

/* cvvdp's score depends on it, and the library cannot see it. */
static int set_frame_rate(const AVFilterContext* ctx, VmafFeatureDictionary** options) {
  const AVRational rate = ff_filter_link(ctx->inputs[0])->frame_rate;
  char text[32];
  if (rate.num <= 0 || rate.den <= 0) return 0;
  snprintf(text, sizeof(text), "%.6f", av_q2d(rate));
  return vmaf_feature_dictionary_set(options, "frame_rate", text);
}

static int add_feature(AVFilterContext* ctx, const AVDictionary* settings) {
  VmafFilter* filter = ctx->priv;
  VmafFeatureDictionary* options = NULL;
  const AVDictionaryEntry* entry = NULL;
  const char* name = value_of(settings, "name", NULL);
  int result = 0;
  if (!name) {
    av_log(ctx, AV_LOG_ERROR, "each feature needs a name, as in feature=name=psnr\n");
    return AVERROR(EINVAL);
  }
  if (av_strstart(name, "cvvdp", NULL) && !value_of(settings, "frame_rate", NULL))
    result = set_frame_rate(ctx, &options);
  while (result >= 0 && (entry = av_dict_iterate(settings, entry))) {
    if (strcmp(entry->key, "name") != 0)
      result = vmaf_feature_dictionary_set(&options, entry->key, entry->value);
  }
  if (result >= 0) result = vmaf_use_feature(filter->vmaf, name, options);
  if (result < 0 && options) vmaf_feature_dictionary_free(&options);
  return ff_vmaf_filter_check(ctx, result, "add a feature");
}

/* The key is FEATURE.OPTION, unless it is one of the model's own. */
static int overload(AVFilterContext* ctx, VmafModel* model, const AVDictionaryEntry* entry) {
  VmafFeatureDictionary* options = NULL;
  const char* dot = strchr(entry->key, '.');
  char* feature;
  int result;
  if (!dot) {
    if (av_match_name(entry->key, "version,path,name,disable_clip,enable_transform")) return 0;
    av_log(ctx, AV_LOG_WARNING, "a model has no setting \"%s\", so it is ignored\n", entry->key);
    return 0;
  }
  if (!(feature = av_strndup(entry->key, dot - entry->key))) return AVERROR(ENOMEM);
  result = vmaf_feature_dictionary_set(&options, dot + 1, entry->value);
  if (result >= 0) result = vmaf_model_feature_overload(model, feature, options);
  if (result < 0 && options) vmaf_feature_dictionary_free(&options);
  av_free(feature);
  return ff_vmaf_filter_check(ctx, result, "set an option of a model's feature");
}

static int add_model(AVFilterContext* ctx, const AVDictionary* settings) {
  VmafFilter* filter = ctx->priv;
  const char* version = value_of(settings, "version", NULL);
  const char* path = value_of(settings, "path", NULL);
  const int no_clip = choose(ctx, "disable_clip", value_of(settings, "disable_clip", "false"), truths);
  const int transform =
      choose(ctx, "enable_transform", value_of(settings, "enable_transform", "false"), truths);
  VmafModelConfig config = {.name = value_of(settings, "name", NULL),
                            .flags = (no_clip ? VMAF_MODEL_FLAG_DISABLE_CLIP : 0) |
                                     (transform ? VMAF_MODEL_FLAG_ENABLE_TRANSFORM : 0)};
  const AVDictionaryEntry* entry = NULL;
  VmafModel* model = NULL;
  int result;
  if (no_clip < 0 || transform < 0) return AVERROR(EINVAL);
  if (!version && !path) {
    av_log(ctx, AV_LOG_ERROR, "each model needs a version or a path, as in model=version=vmaf_v0.6.1\n");
    return AVERROR(EINVAL);
  }
  result =
      version ? vmaf_model_load(&model, &config, version) : vmaf_model_load_from_path(&model, &config, path);
  if (result < 0) return ff_vmaf_filter_check(ctx, result, "load a model");
  if ((result = av_dynarray_add_nofree(&filter->models, &filter->model_count, model)) < 0) {
    vmaf_model_destroy(model);
    return result;
  }
  while ((entry = av_dict_iterate(settings, entry))) {
    if ((result = overload(ctx, model, entry)) < 0) return result;
  }
  return ff_vmaf_filter_check(ctx, vmaf_use_features_from_model(filter->vmaf, model), "use a model");
}

/* The list is KEY=VALUE:KEY=VALUE|KEY=VALUE... */
static int add_each(AVFilterContext* ctx, const char* list,
                    int (*add)(AVFilterContext*, const AVDictionary*)) {
  char* copy = av_strdup(list ? list : "");
  char* rest = NULL;
  int result = 0;
  if (!copy) return AVERROR(ENOMEM);
  for (char* item = av_strtok(copy, "|", &rest); item && result >= 0; item = av_strtok(NULL, "|", &rest)) {
    AVDictionary* settings = NULL;
    if ((result = av_dict_parse_string(&settings, item, "=", ":", 0)) < 0) {
      av_log(ctx, AV_LOG_ERROR, "\"%s\" is not of the form KEY=VALUE:KEY=VALUE\n", item);
    } else {
      result = add(ctx, settings);
    }
    av_dict_free(&settings);
  }
  av_free(copy);
  return result;
}

static enum VmafLogLevel log_level(void) {
  const int level = av_log_get_level();
  if (level >= AV_LOG_DEBUG) return VMAF_LOG_LEVEL_DEBUG;
  if (level >= AV_LOG_INFO) return VMAF_LOG_LEVEL_INFO;
  if (level >= AV_LOG_WARNING) return VMAF_LOG_LEVEL_WARNING;
  return level >= AV_LOG_ERROR ? VMAF_LOG_LEVEL_ERROR : VMAF_LOG_LEVEL_NONE;
}

static int on_pair(FFFrameSync* fs) {
  AVFilterContext* ctx = fs->parent;
  VmafFilter* filter = ctx->priv;
  AVFrame *distorted, *reference;
  int result = ff_framesync_dualinput_get(fs, &distorted, &reference);
  if (result < 0) return result;
  if (reference) {
    if (!filter->frame_count && distorted->color_range != reference->color_range) {
      av_log(ctx, AV_LOG_WARNING, "the distorted video's colour range is %s, but the reference's is %s\n",
             av_color_range_name(distorted->color_range), av_color_range_name(reference->color_range));
    }
    if ((result = filter->score(ctx, reference, distorted, filter->frame_count)) < 0) {
      filter->ended = 1; /* a score of the frames so far would pass for that of all */
      av_frame_free(&distorted);
      return result;
    }
    filter->frame_count++;
  }
  return ff_filter_frame(ctx->outputs[0], distorted);
}

int ff_vmaf_filter_init(AVFilterContext* ctx, VmafFilterScore score) {
  VmafFilter* filter = ctx->priv;
  const VmafConfiguration config = {
      .log_level = log_level(), .n_threads = filter->n_threads, .n_subsample = filter->n_subsample};
  int result;
  filter->score = score;
  if ((result = choose(ctx, "log_fmt", filter->log_fmt, log_formats)) < 0) return result;
  filter->log_format = result;
  if ((result = choose(ctx, "pool", filter->pool, poolings)) < 0) return result;
  filter->pooling = result;
  if ((result = ff_vmaf_filter_check(ctx, vmaf_init(&filter->vmaf, config), "start")) < 0) return result;
  return add_each(ctx, filter->model_option, add_model);
}

AVHWFramesContext* ff_vmaf_filter_frames(const AVFilterContext* ctx, int input) {
  const AVBufferRef* frames = ff_filter_link(ctx->inputs[input])->hw_frames_ctx;
  return frames ? (AVHWFramesContext*)frames->data : NULL;
}

enum VmafPixelFormat ff_vmaf_filter_pixel_format(enum AVPixelFormat format) {
  const AVPixFmtDescriptor* desc = av_pix_fmt_desc_get(format);
  const uint64_t order = desc->comp[0].depth > 8 && AV_HAVE_BIGENDIAN ? AV_PIX_FMT_FLAG_BE : 0;
  if ((desc->flags & ~(uint64_t)AV_PIX_FMT_FLAG_PLANAR) != order || desc->comp[0].depth > 16) {
    return VMAF_PIX_FMT_UNKNOWN;
  }
  if (desc->nb_components == 1) return VMAF_PIX_FMT_YUV400P;
  if (desc->comp[1].plane != 1 || desc->comp[1].offset != 0) return VMAF_PIX_FMT_UNKNOWN;
  if (desc->log2_chroma_w == 1 && desc->log2_chroma_h == 1) return VMAF_PIX_FMT_YUV420P;
  if (desc->log2_chroma_w == 1 && desc->log2_chroma_h == 0) return VMAF_PIX_FMT_YUV422P;
  return desc->log2_chroma_w == 0 && desc->log2_chroma_h == 0 ? VMAF_PIX_FMT_YUV444P : VMAF_PIX_FMT_UNKNOWN;
}

static int check_inputs(AVFilterContext* ctx) {
  const AVFilterLink *distorted = ctx->inputs[0], *reference = ctx->inputs[1];
  enum AVPixelFormat formats[2];
  for (int input = 0; input < 2; input++) {
    const AVHWFramesContext* frames = ff_vmaf_filter_frames(ctx, input);
    const char* name = ff_vmaf_filter_inputs[input].name;
    if (!frames) {
      av_log(ctx, AV_LOG_ERROR, "the %s input has no hardware frames\n", name);
      return AVERROR(EINVAL);
    }
    formats[input] = frames->sw_format;
    if (ff_vmaf_filter_pixel_format(formats[input]) == VMAF_PIX_FMT_UNKNOWN) {
      av_log(ctx, AV_LOG_ERROR, "the %s input is %s; use a format like yuv420p, nv12 or p010\n", name,
             av_get_pix_fmt_name(formats[input]));
      return AVERROR(EINVAL);
    }
  }
  if (distorted->w != reference->w || distorted->h != reference->h ||
      ff_vmaf_filter_pixel_format(formats[0]) != ff_vmaf_filter_pixel_format(formats[1]) ||
      av_pix_fmt_desc_get(formats[0])->comp[0].depth != av_pix_fmt_desc_get(formats[1])->comp[0].depth) {
    av_log(ctx, AV_LOG_ERROR, "the inputs must agree in size, depth and subsampling: %dx%d %s and %dx%d %s\n",
           distorted->w, distorted->h, av_get_pix_fmt_name(formats[0]), reference->w, reference->h,
           av_get_pix_fmt_name(formats[1]));
    return AVERROR(EINVAL);
  }
  return 0;
}

int ff_vmaf_filter_config_output(AVFilterLink* outlink) {
  AVFilterContext* ctx = outlink->src;
  VmafFilter* filter = ctx->priv;
  AVFilterLink* distorted = ctx->inputs[0];
  int result;
  if ((result = check_inputs(ctx)) < 0) return result;
  if ((result = add_each(ctx, filter->feature_option, add_feature)) < 0) return result;
  if ((result = ff_framesync_init_dualinput(&filter->fs, ctx)) < 0) return result;
  filter->fs.on_event = on_pair;
  outlink->time_base = distorted->time_base;
  ff_filter_link(outlink)->frame_rate = ff_filter_link(distorted)->frame_rate;
  return ff_framesync_configure(&filter->fs);
}

static int write_log(const VmafFilter* filter) {
  char digits[16];
  if (!filter->precision) return vmaf_write_output(filter->vmaf, filter->log_path, filter->log_format);
  snprintf(digits, sizeof(digits), "%%.%dg", filter->precision);
  return vmaf_write_output_with_format(filter->vmaf, filter->log_path, filter->log_format, digits);
}

static int finish(AVFilterContext* ctx) {
  VmafFilter* filter = ctx->priv;
  int result;
  if (filter->ended || !filter->frame_count) return 0;
  filter->ended = 1;
  result = vmaf_read_pictures(filter->vmaf, NULL, NULL, 0);
  for (int i = 0; i < filter->model_count && result >= 0; i++) {
    double score;
    result = vmaf_score_pooled(filter->vmaf, filter->models[i], filter->pooling, &score, 0,
                               filter->frame_count - 1);
    if (result >= 0) av_log(ctx, AV_LOG_INFO, "VMAF score: %f\n", score);
  }
  if (result < 0 || !filter->log_path) return ff_vmaf_filter_check(ctx, result, "finish scoring");
  return ff_vmaf_filter_check(ctx, write_log(filter), "write the log");
}

int ff_vmaf_filter_activate(AVFilterContext* ctx) {
  VmafFilter* filter = ctx->priv;
  const int result = ff_framesync_activate(&filter->fs);
  return result >= 0 && filter->fs.eof ? finish(ctx) : result;
}

void ff_vmaf_filter_uninit(AVFilterContext* ctx) {
  VmafFilter* filter = ctx->priv;
  finish(ctx);
  ff_framesync_uninit(&filter->fs);
  for (int i = 0; i < filter->model_count; i++) vmaf_model_destroy(filter->models[i]);
  av_freep(&filter->models);
  if (filter->vmaf) vmaf_close(filter->vmaf);
}
