// One GPU through Vulkan.
#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <mutex>

#include "backends/vulkan/vulkan_api.h"
#include "gpu/device.h"

namespace lockstep::vulkan {

struct VulkanKernel final : gpu::Kernel {
  Owned<VkPipeline> pipeline;
  uint32_t params_bytes = 0;
};

struct QueueChoice {
  uint32_t family = 0;
  uint32_t count = 0;
};

class VulkanDevice final : public gpu::Device {
 public:
  VulkanDevice(std::unique_ptr<Instance> instance, VkPhysicalDevice physical, VkDevice device,
               QueueChoice queues, DeviceInfo info);

  // Mesa's queue thread still touches the semaphore just after it has signalled the last fence.
  ~VulkanDevice() override { api_.vkDeviceWaitIdle(api_.handle); }

  const DeviceInfo& info() const override { return info_; }
  std::unique_ptr<gpu::Buffer> allocate(size_t bytes, gpu::Memory memory) override;
  const gpu::Kernel& load(const gpu::KernelSet& set, std::string_view variant) override;
  std::unique_ptr<gpu::Lane> make_lane() override;

  const DeviceApi& api() const { return api_; }
  const VkPhysicalDeviceMemoryProperties& memory_types() const { return memory_types_; }
  const VkPhysicalDeviceLimits& limits() const { return properties_.limits; }
  uint32_t queue_family() const { return queue_family_; }
  VkPipelineLayout pipeline_layout() const { return pipeline_layout_.get(); }

  // All uploads share one queue and one timeline, so a value of it covers every earlier upload.
  void submit_uploads(VkCommandBuffer commands);
  void wait_for_uploads() noexcept;

  // It starts after every upload so far. Different `lane` numbers get different queues where there are
  // several.
  void submit_work(unsigned lane, VkCommandBuffer commands, VkFence fence);

 private:
  struct Queue {
    VkQueue handle = VK_NULL_HANDLE;
    std::mutex mutex;
  };

  std::shared_ptr<VulkanDevice> self() { return std::static_pointer_cast<VulkanDevice>(shared_from_this()); }

  std::unique_ptr<Instance> instance_;
  DeviceApi api_;
  DeviceInfo info_;
  VkPhysicalDeviceProperties properties_{};
  VkPhysicalDeviceMemoryProperties memory_types_{};
  uint32_t queue_family_;
  std::deque<Queue> queues_;  // the first takes the uploads
  std::atomic<unsigned> lanes_made_ = 0;
  Owned<VkSemaphore> uploads_done_;
  std::atomic<uint64_t> uploads_submitted_ = 0;
  Owned<VkPipelineLayout> pipeline_layout_;
  std::mutex kernels_mutex_;
  std::map<const gpu::KernelImage*, VulkanKernel> kernels_;
};

// `buffer` must come from a VulkanDevice.
VkBuffer handle_of(const gpu::Buffer& buffer);

}  // namespace lockstep::vulkan
