/* The libvmaf_cuda filter, in place of FFmpeg's own: this one also takes chroma, NV12 and P010. */
#include <libvmaf_cuda.h>

#include "filters.h"
#include "libavutil/hwcontext_cuda_internal.h"
#include "libavutil/internal.h"
#include "libavutil/pixdesc.h"
#include "vmaf_filter.h"

typedef struct CudaFilter {
  VmafFilter common;
  AVBufferRef* device; /* must outlive the VmafContext */
} CudaFilter;

static const AVOption libvmaf_cuda_options[] = {VMAF_FILTER_OPTIONS, {NULL}};

FRAMESYNC_DEFINE_CLASS(libvmaf_cuda, CudaFilter, common.fs);

static const AVCUDADeviceContext* cuda_of(const AVBufferRef* device) {
  return ((const AVHWDeviceContext*)device->data)->hwctx;
}

static int config_output(AVFilterLink* outlink) {
  AVFilterContext* ctx = outlink->src;
  CudaFilter* filter = ctx->priv;
  VmafCudaState* state = NULL;
  int result = ff_vmaf_filter_config_output(outlink);
  if (result < 0) return result;
  if (!(filter->device = av_buffer_ref(ff_vmaf_filter_frames(ctx, 0)->device_ref))) return AVERROR(ENOMEM);
  result = vmaf_cuda_state_init(&state, (VmafCudaConfiguration){cuda_of(filter->device)->cuda_ctx});
  if (result >= 0) result = vmaf_cuda_import_state(filter->common.vmaf, state);
  vmaf_cuda_state_free(state);
  return ff_vmaf_filter_check(ctx, result, "use FFmpeg's CUDA context");
}

/* The library waits only for the default stream. */
static int wait_for_stream(AVFilterContext* ctx, const AVCUDADeviceContext* cuda) {
  const CudaFunctions* driver = cuda->internal->cuda_dl;
  CUcontext popped;
  CUresult result;
  if (!cuda->stream) return 0;
  if ((result = driver->cuCtxPushCurrent(cuda->cuda_ctx)) == CUDA_SUCCESS) {
    result = driver->cuStreamSynchronize(cuda->stream);
    driver->cuCtxPopCurrent(&popped);
  }
  if (result == CUDA_SUCCESS) return 0;
  av_log(ctx, AV_LOG_ERROR, "could not wait for a frame: CUDA error %d\n", result);
  return AVERROR_EXTERNAL;
}

static int describe(AVFilterContext* ctx, const AVFrame* frame, VmafCudaFrame* described) {
  const CudaFilter* filter = ctx->priv;
  const AVHWFramesContext* frames = (const AVHWFramesContext*)frame->hw_frames_ctx->data;
  const AVCUDADeviceContext* cuda = cuda_of(frames->device_ref);
  const AVPixFmtDescriptor* format = av_pix_fmt_desc_get(frames->sw_format);
  if (cuda->cuda_ctx != cuda_of(filter->device)->cuda_ctx) {
    av_log(ctx, AV_LOG_ERROR,
           "the inputs are in different CUDA contexts; make one with -init_hw_device cuda=gpu, and give "
           "-hwaccel_device gpu to each input\n");
    return AVERROR(EINVAL);
  }
  /* FFmpeg leaves the cropping of hardware frames to those who read them. */
  *described = (VmafCudaFrame){.w = frame->width - frame->crop_left - frame->crop_right,
                               .h = frame->height - frame->crop_top - frame->crop_bottom,
                               .bpc = format->comp[0].depth,
                               .shift = format->comp[0].shift,
                               .pix_fmt = ff_vmaf_filter_pixel_format(frames->sw_format),
                               .interleaved = av_pix_fmt_count_planes(frames->sw_format) == 2};
  for (int i = 0; i < av_pix_fmt_count_planes(frames->sw_format); i++) {
    const size_t x = frame->crop_left >> (i ? format->log2_chroma_w : 0);
    const size_t y = frame->crop_top >> (i ? format->log2_chroma_h : 0);
    described->data[i] = frame->data[i] + y * frame->linesize[i] + x * format->comp[i].step;
    described->stride[i] = frame->linesize[i];
  }
  return wait_for_stream(ctx, cuda);
}

static int score(AVFilterContext* ctx, const AVFrame* reference, const AVFrame* distorted, unsigned index) {
  const CudaFilter* filter = ctx->priv;
  VmafCudaFrame pair[2];
  int result;
  if ((result = describe(ctx, reference, &pair[0])) < 0) return result;
  if ((result = describe(ctx, distorted, &pair[1])) < 0) return result;
  return ff_vmaf_filter_check(ctx, vmaf_cuda_read_frames(filter->common.vmaf, &pair[0], &pair[1], index),
                              "score a frame");
}

static av_cold int init(AVFilterContext* ctx) { return ff_vmaf_filter_init(ctx, score); }

static av_cold void uninit(AVFilterContext* ctx) {
  CudaFilter* filter = ctx->priv;
  ff_vmaf_filter_uninit(ctx);
  av_buffer_unref(&filter->device);
}

static const AVFilterPad outputs[] = {
    {.name = "default", .type = AVMEDIA_TYPE_VIDEO, .config_props = config_output},
};

const FFFilter ff_vf_libvmaf_cuda = {
    .p.name = "libvmaf_cuda",
    .p.description = NULL_IF_CONFIG_SMALL("Calculate the VMAF between two streams of CUDA frames."),
    .p.priv_class = &libvmaf_cuda_class,
    .priv_size = sizeof(CudaFilter),
    .preinit = libvmaf_cuda_framesync_preinit,
    .init = init,
    .uninit = uninit,
    .activate = ff_vmaf_filter_activate,
    FILTER_INPUTS(ff_vmaf_filter_inputs),
    FILTER_OUTPUTS(outputs),
    FILTER_SINGLE_PIXFMT(AV_PIX_FMT_CUDA),
};
