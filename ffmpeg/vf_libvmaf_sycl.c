/* The libvmaf_sycl filter: scores the VA-API or Quick Sync surfaces of Intel's decoders. */
#include <libvmaf_sycl.h>
#include <stdlib.h>

#include "config.h"
#include "libavutil/hwcontext_vaapi.h"
#include "libavutil/pixdesc.h"
#include "vmaf_filter.h"

#if CONFIG_LIBMFX
#include "libavutil/hwcontext_qsv.h"
#endif

typedef struct VmafSyclFilter {
  VmafFilter common;
  int device_index;
  int profile;

  VmafSyclState* state;
} VmafSyclFilter;

typedef struct Surface {
  VADisplay display;
  VASurfaceID id;
} Surface;

/* Each frame names its own display, since the inputs may come from different decoders. */
static int find_surface(AVFilterContext* ctx, const AVFrame* frame, Surface* surface) {
  const AVHWFramesContext* frames = (const AVHWFramesContext*)frame->hw_frames_ctx->data;
  if (frame->format == AV_PIX_FMT_VAAPI) {
    const AVVAAPIDeviceContext* device = frames->device_ctx->hwctx;
    *surface = (Surface){device->display, (VASurfaceID)(uintptr_t)frame->data[3]};
    return 0;
  }
#if CONFIG_LIBMFX
  if (frame->format == AV_PIX_FMT_QSV) {
    const AVQSVDeviceContext* device = frames->device_ctx->hwctx;
    const mfxHDLPair* handles = ((const mfxFrameSurface1*)frame->data[3])->Data.MemId;
    if (handles &&
        MFXVideoCORE_GetHandle(device->session, MFX_HANDLE_VA_DISPLAY, &surface->display) == MFX_ERR_NONE) {
      surface->id = *(const VASurfaceID*)handles->first;
      return 0;
    }
  }
#endif
  av_log(ctx, AV_LOG_ERROR, "a frame has no VA-API surface behind it\n");
  return AVERROR(EINVAL);
}

/* FFmpeg leaves the cropping of hardware frames to those who read them. */
static unsigned width_of(const AVFrame* frame) { return frame->width - frame->crop_right; }
static unsigned height_of(const AVFrame* frame) { return frame->height - frame->crop_bottom; }

static unsigned depth_of(const AVFrame* frame) {
  const AVHWFramesContext* frames = (const AVHWFramesContext*)frame->hw_frames_ctx->data;
  return av_pix_fmt_desc_get(frames->sw_format)->comp[0].depth;
}

static int import(AVFilterContext* ctx, const AVFrame* frame, int is_reference) {
  const VmafSyclFilter* filter = ctx->priv;
  Surface surface;
  int result = find_surface(ctx, frame, &surface);
  if (result < 0) return result;
  if (frame->crop_left || frame->crop_top) {
    av_log(ctx, AV_LOG_ERROR,
           "a frame is cropped at its top or left; apply that with scale_vaapi or vpp_qsv\n");
    return AVERROR(EINVAL);
  }
  result = vmaf_sycl_import_va_surface(filter->state, surface.display, surface.id, is_reference,
                                       width_of(frame), height_of(frame), depth_of(frame));
  return ff_vmaf_filter_check(ctx, result, "import a surface");
}

static int score(AVFilterContext* ctx, const AVFrame* reference, const AVFrame* distorted, unsigned index) {
  const VmafFilter* common = ctx->priv;
  int result;
  if (index == 0) {
    result = vmaf_sycl_init_frame_buffers(common->vmaf, width_of(reference), height_of(reference),
                                          depth_of(reference));
    if (result < 0) return ff_vmaf_filter_check(ctx, result, "make the frame buffers");
  }
  if ((result = import(ctx, reference, 1)) < 0 || (result = import(ctx, distorted, 0)) < 0) return result;
  return ff_vmaf_filter_check(ctx, vmaf_read_pictures_sycl(common->vmaf, index), "score a frame");
}

static av_cold int init(AVFilterContext* ctx) {
  VmafSyclFilter* filter = ctx->priv;
  const VmafSyclConfiguration config = {filter->device_index, filter->profile};
  int result = ff_vmaf_filter_init(ctx, score);
  if (result < 0) return result;
  result = vmaf_sycl_state_init(&filter->state, config);
  if (result >= 0) result = vmaf_sycl_import_state(filter->common.vmaf, filter->state);
  return ff_vmaf_filter_check(ctx, result, "start SYCL");
}

static int config_output(AVFilterLink* outlink) {
  AVFilterContext* ctx = outlink->src;
  const int result = ff_vmaf_filter_config_output(outlink);
  if (result < 0) return result;
  for (int input = 0; input < 2; input++) {
    const enum AVPixelFormat format = ff_vmaf_filter_frames(ctx, input)->sw_format;
    if (format != AV_PIX_FMT_NV12 && format != AV_PIX_FMT_P010) {
      av_log(ctx, AV_LOG_ERROR, "the %s input is %s; use nv12 or p010\n", ff_vmaf_filter_inputs[input].name,
             av_get_pix_fmt_name(format));
      return AVERROR(EINVAL);
    }
  }
  return 0;
}

static av_cold void uninit(AVFilterContext* ctx) {
  VmafSyclFilter* filter = ctx->priv;
  char* timings = NULL;
  ff_vmaf_filter_uninit(ctx);
  if (filter->profile && filter->common.frame_count &&
      vmaf_sycl_profiling_get_string(filter->state, &timings) >= 0) {
    av_log(ctx, AV_LOG_INFO, "kernel times:\n%s", timings);
    free(timings);
  }
  vmaf_sycl_state_free(&filter->state);
}

/* clang-format off */
static const AVOption libvmaf_sycl_options[] = {
    VMAF_FILTER_OPTIONS,
    {"gpu_profile", "print the time of each kernel", offsetof(VmafSyclFilter, profile), AV_OPT_TYPE_BOOL,
     {.i64 = 0}, 0, 1, VMAF_FILTER_FLAGS},
    {"sycl_device", "device, as vmaf --list-devices numbers them", offsetof(VmafSyclFilter, device_index),
     AV_OPT_TYPE_INT, {.i64 = 0}, 0, INT_MAX, VMAF_FILTER_FLAGS},
    {NULL},
};
/* clang-format on */

FRAMESYNC_DEFINE_CLASS(libvmaf_sycl, VmafFilter, fs);

static const AVFilterPad outputs[] = {
    {.name = "default", .type = AVMEDIA_TYPE_VIDEO, .config_props = config_output},
};

const FFFilter ff_vf_libvmaf_sycl = {
    .p.name = "libvmaf_sycl",
    .p.description =
        NULL_IF_CONFIG_SMALL("Calculate the VMAF between two VA-API or Quick Sync video streams."),
    .p.priv_class = &libvmaf_sycl_class,
    .priv_size = sizeof(VmafSyclFilter),
    .preinit = libvmaf_sycl_framesync_preinit,
    .init = init,
    .uninit = uninit,
    .activate = ff_vmaf_filter_activate,
    FILTER_INPUTS(ff_vmaf_filter_inputs),
    FILTER_OUTPUTS(outputs),
    FILTER_PIXFMTS(AV_PIX_FMT_VAAPI, AV_PIX_FMT_QSV),
};
