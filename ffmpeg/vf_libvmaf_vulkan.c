/* The libvmaf_vulkan filter: scores Vulkan frames on their own device, without downloading them. */
#include <inttypes.h>
#include <libvmaf_vulkan.h>

#include "filters.h"
#include "libavutil/hwcontext_vulkan.h"
#include "libavutil/internal.h"
#include "libavutil/pixdesc.h"
#include "libavutil/version.h"
#include "vmaf_filter.h"

typedef struct VulkanFilter {
  VmafFilter common;
  AVBufferRef* device; /* must outlive the state */
  uint32_t queue_family;
  VmafVulkanState* state;
} VulkanFilter;

static const AVOption libvmaf_vulkan_options[] = {VMAF_FILTER_OPTIONS, {NULL}};

FRAMESYNC_DEFINE_CLASS(libvmaf_vulkan, VulkanFilter, common.fs);

static AVHWDeviceContext* device_of(const VulkanFilter* filter) {
  return (AVHWDeviceContext*)filter->device->data;
}
static AVVulkanDeviceContext* vulkan_of(const VulkanFilter* filter) { return device_of(filter)->hwctx; }

/* They are deprecated, but FFmpeg still relies on them where the driver does not synchronise its queues. */
FF_DISABLE_DEPRECATION_WARNINGS
static void lock_queue(void* opaque) {
  const VulkanFilter* filter = opaque;
  vulkan_of(filter)->lock_queue(device_of(filter), filter->queue_family, 0);
}

static void unlock_queue(void* opaque) {
  const VulkanFilter* filter = opaque;
  vulkan_of(filter)->unlock_queue(device_of(filter), filter->queue_family, 0);
}
FF_ENABLE_DEPRECATION_WARNINGS

/* The first queue of FFmpeg's preferred compute family, which it always has. */
static VkQueue choose_queue(VulkanFilter* filter) {
  const AVVulkanDeviceContext* vulkan = vulkan_of(filter);
  const PFN_vkGetDeviceQueue2 get_queue =
      (PFN_vkGetDeviceQueue2)vulkan->get_proc_addr(vulkan->inst, "vkGetDeviceQueue2");
  VkDeviceQueueInfo2 wanted = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_INFO_2};
  VkQueue queue = VK_NULL_HANDLE;
#if LIBAVUTIL_VERSION_MAJOR >= 61
  /* A queue is found only under the flags that it was made with, and FFmpeg 9 may set some. */
  wanted.flags = vulkan->queue_flags;
#endif
  for (int i = 0; i < vulkan->nb_qf && !queue; i++) {
    if (!(vulkan->qf[i].flags & VK_QUEUE_COMPUTE_BIT)) continue;
    filter->queue_family = wanted.queueFamilyIndex = vulkan->qf[i].idx;
    get_queue(vulkan->act_dev, &wanted, &queue);
  }
  return queue;
}

static int borrow_device(VulkanFilter* filter) {
  const AVVulkanDeviceContext* vulkan = vulkan_of(filter);
  VkQueue queue = choose_queue(filter);
  const VmafVulkanSharedDevice shared = {.handles = {.instance = (uintptr_t)vulkan->inst,
                                                     .physical_device = (uintptr_t)vulkan->phys_dev,
                                                     .device = (uintptr_t)vulkan->act_dev,
                                                     .queue = (uintptr_t)queue,
                                                     .queue_family_index = filter->queue_family,
                                                     .api_version = VK_API_VERSION_1_3},
                                         .get_instance_proc_addr = (uintptr_t)vulkan->get_proc_addr,
                                         .enabled_features = &vulkan->device_features,
                                         .lock_queue = lock_queue,
                                         .unlock_queue = unlock_queue,
                                         .opaque = filter};
  const int result = vmaf_vulkan_state_init_shared(&filter->state, &shared);
  return result < 0 ? result : vmaf_vulkan_import_state(filter->common.vmaf, filter->state);
}

static int check_device(AVFilterContext* ctx, const AVHWFramesContext* frames) {
  const AVVulkanDeviceContext* vulkan = frames->device_ctx->hwctx;
  if (vulkan->act_dev == vulkan_of(ctx->priv)->act_dev) return 0;
  av_log(ctx, AV_LOG_ERROR,
         "the inputs are on different Vulkan devices; make one with -init_hw_device vulkan=gpu, and give "
         "-hwaccel_device gpu to each input\n");
  return AVERROR(EINVAL);
}

static int config_output(AVFilterLink* outlink) {
  AVFilterContext* ctx = outlink->src;
  VulkanFilter* filter = ctx->priv;
  int result = ff_vmaf_filter_config_output(outlink);
  if (result < 0) return result;
  if (!(filter->device = av_buffer_ref(ff_vmaf_filter_frames(ctx, 0)->device_ref))) return AVERROR(ENOMEM);
  if ((result = check_device(ctx, ff_vmaf_filter_frames(ctx, 1))) < 0) return result;
  return ff_vmaf_filter_check(ctx, borrow_device(filter), "use FFmpeg's Vulkan device");
}

static AVHWFramesContext* frames_of(const AVFrame* frame) {
  return (AVHWFramesContext*)frame->hw_frames_ctx->data;
}
static AVVulkanFramesContext* pool_of(const AVFrame* frame) { return frames_of(frame)->hwctx; }
static AVVkFrame* images_of(const AVFrame* frame) { return (AVVkFrame*)frame->data[0]; }

/* Vulkan cannot tell how an image was made. The pool can, unless the frame was mapped from VA-API or DRM:
 * that has an image for each plane, made only for reading, even if its pool describes one multi-planar image.
 */
static VmafVulkanImage creation_of(const AVFrame* frame, int image) {
  const AVVulkanFramesContext* pool = pool_of(frame);
  if (images_of(frame)->img[1] && pool->format[1] == VK_FORMAT_UNDEFINED) {
    return (VmafVulkanImage){.format = av_vkfmt_from_pixfmt(frames_of(frame)->sw_format)[image],
                             .usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT};
  }
  return (VmafVulkanImage){
      .format = pool->format[image], .usage = pool->usage, .create_flags = pool->img_flags};
}

/* The frame must be locked. */
static VmafVulkanFrame describe(const AVFrame* frame) {
  const enum AVPixelFormat format = frames_of(frame)->sw_format;
  const AVComponentDescriptor* luma = &av_pix_fmt_desc_get(format)->comp[0];
  const AVVkFrame* images = images_of(frame);
  /* FFmpeg leaves the cropping of hardware frames to those who read them. */
  VmafVulkanFrame described = {.x = frame->crop_left,
                               .y = frame->crop_top,
                               .w = frame->width - frame->crop_left - frame->crop_right,
                               .h = frame->height - frame->crop_top - frame->crop_bottom,
                               .bpc = luma->depth,
                               .shift = luma->shift,
                               .pix_fmt = ff_vmaf_filter_pixel_format(format)};
  for (int i = 0; i < FF_ARRAY_ELEMS(described.images) && images->img[i]; i++) {
    const VmafVulkanImage made = creation_of(frame, i);
    described.images[described.image_count++] = (VmafVulkanImage){.image = (uintptr_t)images->img[i],
                                                                  .format = made.format,
                                                                  .usage = made.usage,
                                                                  .create_flags = made.create_flags,
                                                                  .layout = images->layout[i],
                                                                  .queue_family = images->queue_family[i],
                                                                  .semaphore = (uintptr_t)images->sem[i],
                                                                  .wait_value = images->sem_value[i],
                                                                  .signal_value = images->sem_value[i] + 1};
  }
  return described;
}

/* Layouts and owners are as they were, and the signal leaves no access to wait for. */
static void record_submission(const AVFrame* frame, const VmafVulkanFrame* described) {
  AVVkFrame* images = images_of(frame);
  for (unsigned i = 0; i < described->image_count; i++) {
    images->sem_value[i] = described->images[i].signal_value;
    images->access[i] = VK_ACCESS_NONE;
  }
}

/* The frames need not be kept: whoever reuses or frees one waits for the value recorded here. */
static int import_pair(VmafContext* vmaf, const AVFrame* reference, const AVFrame* distorted,
                       unsigned index) {
  /* Locking in the order of addresses keeps two of these filters from blocking each other. */
  const int swap = (uintptr_t)images_of(distorted) < (uintptr_t)images_of(reference);
  const AVFrame* locked[2] = {swap ? distorted : reference, swap ? reference : distorted};
  const int count = images_of(reference) == images_of(distorted) ? 1 : 2;
  VmafVulkanFrame pair[2];
  int result;
  for (int i = 0; i < count; i++) pool_of(locked[i])->lock_frame(frames_of(locked[i]), images_of(locked[i]));
  pair[0] = describe(reference);
  pair[1] = describe(distorted);
  if ((result = vmaf_vulkan_import_frames(vmaf, &pair[0], &pair[1], index)) >= 0) {
    record_submission(reference, &pair[0]);
    record_submission(distorted, &pair[1]);
  }
  for (int i = 0; i < count; i++)
    pool_of(locked[i])->unlock_frame(frames_of(locked[i]), images_of(locked[i]));
  return result;
}

static int score(AVFilterContext* ctx, const AVFrame* reference, const AVFrame* distorted, unsigned index) {
  VmafContext* vmaf = ((VulkanFilter*)ctx->priv)->common.vmaf;
  int result;
  if ((result = check_device(ctx, frames_of(reference))) < 0) return result;
  if ((result = check_device(ctx, frames_of(distorted))) < 0) return result;
  if ((result = import_pair(vmaf, reference, distorted, index)) < 0) {
    return ff_vmaf_filter_check(ctx, result, "import a frame");
  }
  return ff_vmaf_filter_check(ctx, vmaf_vulkan_read_imported_pictures(vmaf, index), "score a frame");
}

static av_cold int init(AVFilterContext* ctx) { return ff_vmaf_filter_init(ctx, score); }

static av_cold void uninit(AVFilterContext* ctx) {
  VulkanFilter* filter = ctx->priv;
  uint64_t to_device, to_host;
  ff_vmaf_filter_uninit(ctx);
  if (filter->state && vmaf_vulkan_transferred_bytes(filter->state, &to_device, &to_host) >= 0) {
    av_log(ctx, AV_LOG_VERBOSE,
           "%u frames; bytes copied: %" PRIu64 " to the device, %" PRIu64 " to the host\n",
           filter->common.frame_count, to_device, to_host);
  }
  vmaf_vulkan_state_free(&filter->state);
  av_buffer_unref(&filter->device);
}

static const AVFilterPad outputs[] = {
    {.name = "default", .type = AVMEDIA_TYPE_VIDEO, .config_props = config_output},
};

const FFFilter ff_vf_libvmaf_vulkan = {
    .p.name = "libvmaf_vulkan",
    .p.description = NULL_IF_CONFIG_SMALL("Calculate the VMAF between two streams of Vulkan frames."),
    .p.priv_class = &libvmaf_vulkan_class,
    .priv_size = sizeof(VulkanFilter),
    .preinit = libvmaf_vulkan_framesync_preinit,
    .init = init,
    .uninit = uninit,
    .activate = ff_vmaf_filter_activate,
    FILTER_INPUTS(ff_vmaf_filter_inputs),
    FILTER_OUTPUTS(outputs),
    FILTER_SINGLE_PIXFMT(AV_PIX_FMT_VULKAN),
};
