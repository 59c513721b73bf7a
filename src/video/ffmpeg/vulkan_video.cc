#include "video/ffmpeg/vulkan_video.h"

#include "core/fail.h"

// FFmpeg 7.1 is the first version that lists its queue families, and it needs Vulkan headers of version 277
// or later. After 8.1, its locks for queues are being removed.
#if LIBAVUTIL_VERSION_INT >= AV_VERSION_INT(59, 39, 100) && LIBAVUTIL_VERSION_MAJOR < 61 && \
    __has_include(<vulkan/vulkan.h>)
#include <vulkan/vulkan.h>
#define LOCKSTEP_VULKAN_VIDEO (VK_HEADER_VERSION >= 277)
#else
#define LOCKSTEP_VULKAN_VIDEO 0
#endif

#if LOCKSTEP_VULKAN_VIDEO
extern "C" {
#include <libavutil/hwcontext_vulkan.h>
}

#include <algorithm>
#include <span>

#include "video/ffmpeg/decoder_log.h"
#include "video/ffmpeg/frames.h"

namespace lockstep::ffmpeg {
namespace {

// FFmpeg's decoders go on using a frame as a reference, so whoever submits work on it must hold its lock.
class LockedFrame {
 public:
  explicit LockedFrame(const AVFrame& frame)
      : frames_(*reinterpret_cast<AVHWFramesContext*>(frame.hw_frames_ctx->data)),
        images_(*reinterpret_cast<AVVkFrame*>(frame.data[0])) {
    pool().lock_frame(&frames_, &images_);
  }
  ~LockedFrame() { pool().unlock_frame(&frames_, &images_); }
  LockedFrame(const LockedFrame&) = delete;
  LockedFrame& operator=(const LockedFrame&) = delete;

  const AVVulkanFramesContext& pool() const { return *static_cast<AVVulkanFramesContext*>(frames_.hwctx); }
  AVVkFrame& images() const { return images_; }

 private:
  AVHWFramesContext& frames_;
  AVVkFrame& images_;
};

template <class Function>
Function find(const AVVulkanDeviceContext& vulkan, const char* name) {
  return reinterpret_cast<Function>(vulkan.get_proc_addr(vulkan.inst, name));
}

void wait_until_idle(const AVFrame& frame, const AVVkFrame& images) {
  const auto& frames = *reinterpret_cast<const AVHWFramesContext*>(frame.hw_frames_ctx->data);
  const auto& vulkan = *static_cast<const AVVulkanDeviceContext*>(frames.device_ctx->hwctx);
  const VkSemaphoreWaitInfo wait{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO,
                                 .semaphoreCount = 1,
                                 .pSemaphores = images.sem,
                                 .pValues = images.sem_value};
  if (find<PFN_vkWaitSemaphores>(vulkan, "vkWaitSemaphores")(vulkan.act_dev, &wait, UINT64_MAX) != VK_SUCCESS)
    fail(std::errc::io_error, "vulkan: could not finish its work on a decoded frame");
}

// All sessions share a few queues, so a submission that waits on the GPU would hold up everything behind it.
// The host therefore waits before and after the import, and keeps the frame locked meanwhile.
void lend_images(const AVFrame& frame, const std::function<void(const vulkan::ForeignFrame&)>& import) {
  const LockedFrame locked(frame);
  AVVkFrame& images = locked.images();
  wait_until_idle(frame, images);
  vulkan::ForeignFrame lent{
      .format = planar_format(frame),
      .shift = static_cast<unsigned>(av_pix_fmt_desc_get(sample_format(frame))->comp[0].shift)};
  for (size_t i = 0; i < lent.images.size() && images.img[i] != VK_NULL_HANDLE; ++i) {
    lent.images.at(lent.image_count++) = {.image = reinterpret_cast<uintptr_t>(images.img[i]),
                                          .format = static_cast<uint32_t>(locked.pool().format[i]),
                                          .usage = static_cast<uint32_t>(locked.pool().usage),
                                          .create_flags = locked.pool().img_flags,
                                          .layout = static_cast<uint32_t>(images.layout[i]),
                                          .queue_family = images.queue_family[i],
                                          .semaphore = reinterpret_cast<uintptr_t>(images.sem[i]),
                                          .wait_value = images.sem_value[i],
                                          .signal_value = images.sem_value[i] + 1};
  }
  import(lent);
  // The import leaves layouts and queue ownership unchanged, and its signal leaves no access to wait for.
  for (unsigned i = 0; i < lent.image_count; ++i) {
    ++images.sem_value[i];
    images.access[i] = VK_ACCESS_NONE;
  }
  wait_until_idle(frame, images);
}

VkVideoCodecOperationFlagsKHR operation_of(AVCodecID codec) {
  switch (codec) {
    case AV_CODEC_ID_H264: return VK_VIDEO_CODEC_OPERATION_DECODE_H264_BIT_KHR;
    case AV_CODEC_ID_HEVC: return VK_VIDEO_CODEC_OPERATION_DECODE_H265_BIT_KHR;
    case AV_CODEC_ID_AV1: return VK_VIDEO_CODEC_OPERATION_DECODE_AV1_BIT_KHR;
#ifdef VK_KHR_video_decode_vp9
    case AV_CODEC_ID_VP9: return VK_VIDEO_CODEC_OPERATION_DECODE_VP9_BIT_KHR;
#endif
    default: return 0;
  }
}

class VulkanVideo final : public Hardware {
 public:
  explicit VulkanVideo(int index) {
    AVBufferRef* made = nullptr;
    check(av_hwdevice_ctx_create(&made, AV_HWDEVICE_TYPE_VULKAN, std::to_string(index).c_str(), nullptr, 0),
          "FFmpeg cannot open the Vulkan device");
    device_.reset(made);
    const auto compute = std::ranges::find_if(
        families(), [](const auto& family) { return (family.flags & VK_QUEUE_COMPUTE_BIT) != 0; });
    if (compute == families().end()) fail("FFmpeg's Vulkan device has no compute queue");
    compute_family_ = compute->idx;
  }

  // A driver offers as many queues as can work at once.
  int engines(const video::SourceInfo& video) const override {
    for (const AVVulkanDeviceQueueFamily& family : families()) {
      const bool decodes = (family.flags & VK_QUEUE_VIDEO_DECODE_BIT_KHR) != 0;
      if (video.hardware_obstacle.empty() && decodes &&
          (family.video_caps & operation_of(codec_of(video))) != 0)
        return kPatched ? family.num : 1;
    }
    return 0;
  }

  uint64_t free_bytes() const override {
    VkPhysicalDeviceMemoryBudgetPropertiesEXT budget{
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_BUDGET_PROPERTIES_EXT};
    VkPhysicalDeviceMemoryProperties2 memory{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_PROPERTIES_2,
                                             .pNext = &budget};
    find<PFN_vkGetPhysicalDeviceMemoryProperties2>(vulkan(), "vkGetPhysicalDeviceMemoryProperties2")(
        vulkan().phys_dev, &memory);
    uint64_t most = 0;
    for (uint32_t i = 0; i < memory.memoryProperties.memoryHeapCount; ++i) {
      const VkMemoryHeap& heap = memory.memoryProperties.memoryHeaps[i];
      // A driver without the memory budget extension leaves the budget at 0.
      const uint64_t allowed = budget.heapBudget[i] > 0 ? budget.heapBudget[i] : heap.size;
      if ((heap.flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT) != 0)
        most = std::max(most, allowed - std::min(allowed, budget.heapUsage[i]));
    }
    return most;
  }

  std::optional<vulkan::SharedDevice> vulkan_device() const override {
    VkQueue queue = VK_NULL_HANDLE;
    find<PFN_vkGetDeviceQueue>(vulkan(), "vkGetDeviceQueue")(vulkan().act_dev, compute_family_, 0, &queue);
    return vulkan::SharedDevice{
        .instance = reinterpret_cast<uintptr_t>(vulkan().inst),
        .physical_device = reinterpret_cast<uintptr_t>(vulkan().phys_dev),
        .device = reinterpret_cast<uintptr_t>(vulkan().act_dev),
        .queue = reinterpret_cast<uintptr_t>(queue),
        .queue_family = compute_family_,
        .api_version = VK_API_VERSION_1_3,
        .loader = reinterpret_cast<uintptr_t>(vulkan().get_proc_addr),
        .enabled_features = &vulkan().device_features,
        .lock_queue = [](void* self) { static_cast<VulkanVideo*>(self)->hold_queue(true); },
        .unlock_queue = [](void* self) { static_cast<VulkanVideo*>(self)->hold_queue(false); },
        .opaque = const_cast<VulkanVideo*>(this)};
  }

  AVHWDeviceType type() const override { return AV_HWDEVICE_TYPE_VULKAN; }
  void attach(AVCodecContext& codec) const override {
    codec.hw_device_ctx = allocated(av_buffer_ref(device_.get()));
  }

  // There is nothing to do, since each frame has a semaphore that its reader waits for.
  void wait_for(const AVFrame& /*frame*/) const override {}

  // The patched FFmpeg asks for each picture's status, but NVIDIA's driver has accepted a picture that
  // software refuses.
  bool report_errors(const video::SourceInfo& /*video*/) const override { return false; }

 private:
  AVHWDeviceContext& device() const { return *reinterpret_cast<AVHWDeviceContext*>(device_->data); }
  const AVVulkanDeviceContext& vulkan() const { return *static_cast<AVVulkanDeviceContext*>(device().hwctx); }
  std::span<const AVVulkanDeviceQueueFamily> families() const {
    return {vulkan().qf, static_cast<size_t>(vulkan().nb_qf)};
  }

  // The queue is locked because FFmpeg submits to it too. FFmpeg marks these functions as deprecated, but has
  // no replacement yet.
  void hold_queue(bool held) const {
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
    (held ? vulkan().lock_queue : vulkan().unlock_queue)(&device(), compute_family_, 0);
#pragma GCC diagnostic pop
  }

  OwnedBuffer device_;
  uint32_t compute_family_ = 0;
};

}  // namespace

std::shared_ptr<const Hardware> open_vulkan_video(int device) {
  return std::make_shared<VulkanVideo>(device);
}

video::Surface vulkan_surface(const AVFrame& frame) {
  return {.format = planar_format(frame), .lend_images = std::bind_front(lend_images, std::cref(frame))};
}

}  // namespace lockstep::ffmpeg
#else
namespace lockstep::ffmpeg {
namespace {
[[noreturn]] void fail_without_vulkan() {
  fail("it needs FFmpeg 7.1 to 8.1 with Vulkan, as scripts/build-decoder makes it");
}
}  // namespace

std::shared_ptr<const Hardware> open_vulkan_video(int /*device*/) { fail_without_vulkan(); }
video::Surface vulkan_surface(const AVFrame& /*frame*/) { fail_without_vulkan(); }

}  // namespace lockstep::ffmpeg
#endif
