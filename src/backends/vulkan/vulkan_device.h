// One GPU through Vulkan.
#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "backends/vulkan/vulkan_api.h"
#include "backends/vulkan/vulkan_backend.h"
#include "gpu/device.h"

namespace lockstep::vulkan {

struct VulkanKernel final : gpu::Kernel {
  Owned<VkPipeline> pipeline;
  uint32_t params_bytes = 0;
};

struct QueueChoice {
  uint32_t family = 0;
  uint32_t count = 0;
  // This is a family whose engine only copies, if the device has one.
  std::optional<uint32_t> copy_family;
};

// Values of timeline semaphores, as a submission lists them.
struct TimelinePoints {
  // If a semaphore is added twice, the higher value is kept.
  void add(VkSemaphore semaphore, uint64_t value);

  std::vector<VkSemaphore> semaphores;
  std::vector<uint64_t> values;
};

class VulkanDevice final : public gpu::Device {
 public:
  VulkanDevice(std::unique_ptr<Instance> instance, VkPhysicalDevice physical, VkDevice device,
               QueueChoice queues, DeviceInfo info);

  ~VulkanDevice() override;

  // Call this before any other use of a device that was made with no queue of its own.
  void borrow_queue(const SharedDevice& shared);
  SharedDevice share();

  // Call this before any other use of a device that was made with cooperative matrices.
  void allow_matrix_units() { matrix_units_allowed_ = true; }

  const DeviceInfo& info() const override { return info_; }
  std::unique_ptr<gpu::Buffer> allocate(size_t bytes, gpu::Memory memory) override;
  const gpu::Kernel& load(const gpu::KernelSet& set, std::string_view variant) override;
  std::unique_ptr<gpu::Lane> make_lane() override;
  bool has_matrix_units() override;
  bool fuses() override;

  const Instance& instance() const { return *instance_; }
  VkPhysicalDevice physical_device() const { return physical_; }
  const DeviceApi& api() const { return api_; }
  const VkPhysicalDeviceMemoryProperties& memory_types() const { return memory_types_; }
  const VkPhysicalDeviceLimits& limits() const { return properties_.limits; }
  uint32_t queue_family() const { return queue_family_; }
  // This equals queue_family() unless the device has a copy queue.
  uint32_t copy_family() const { return copy_family_; }
  VkPipelineLayout pipeline_layout() const { return pipeline_layout_.get(); }
  VkDescriptorSetLayout image_set_layout() const { return image_set_layout_.get(); }

  // Allocates host memory that kernels can write, at the address that address_of gives.
  std::unique_ptr<gpu::Buffer> allocate_mailbox(size_t bytes);

  // Imports share one queue and one timeline, so the returned value covers all earlier ones.
  uint64_t submit_import(VkCommandBuffer commands, const TimelinePoints& waits = {},
                         TimelinePoints signals = {});
  uint64_t last_import() const { return imports_.submitted; }
  uint64_t last_finished_import() const;
  VkResult wait_for_import(uint64_t value) const noexcept;

  // The commands must belong to copy_family(). Without a copy queue they go to the queue of imports.
  void submit_copies(VkCommandBuffer commands);
  void wait_for_copies() const noexcept;

  void count_traffic(const gpu::Copy& copy);
  Traffic traffic() const { return {bytes_to_device_, bytes_to_host_}; }

  // The work starts after every import and copy so far. Different `lane` numbers get different queues where
  // there are several.
  void submit_work(unsigned lane, VkCommandBuffer commands, VkFence fence);

 private:
  struct Queue {
    void lock();
    void unlock();

    VkQueue handle = VK_NULL_HANDLE;
    std::mutex mutex;
    // A borrowed queue is locked with its lender's functions.
    SharedDevice lender;
  };

  // A semaphore that counts the submissions to one queue.
  struct Timeline {
    Owned<VkSemaphore> done;
    std::atomic<uint64_t> submitted = 0;
  };

  uint64_t submit_counted(Queue& queue, Timeline& counter, VkCommandBuffer commands,
                          const TimelinePoints& waits, TimelinePoints signals);
  VkResult wait_for(const Timeline& counter, uint64_t value) const noexcept;

  std::shared_ptr<VulkanDevice> self() { return std::static_pointer_cast<VulkanDevice>(shared_from_this()); }

  std::unique_ptr<Instance> instance_;
  VkPhysicalDevice physical_;
  DeviceApi api_;
  DeviceInfo info_;
  VkPhysicalDeviceProperties properties_{};
  VkPhysicalDeviceMemoryProperties memory_types_{};
  uint32_t queue_family_;
  uint32_t copy_family_;
  // The first queue takes the imports.
  std::deque<Queue> queues_;
  std::unique_ptr<Queue> copy_queue_;
  std::atomic<unsigned> lanes_made_ = 0;
  Timeline imports_;
  Timeline copies_;
  std::atomic<uint64_t> bytes_to_device_ = 0;
  std::atomic<uint64_t> bytes_to_host_ = 0;
  Owned<VkDescriptorSetLayout> image_set_layout_;
  Owned<VkPipelineLayout> pipeline_layout_;
  bool matrix_units_allowed_ = false;
  std::once_flag matrix_units_tried_;
  std::mutex fuses_mutex_;
  std::optional<bool> fuses_;
  std::mutex kernels_mutex_;
  std::map<const gpu::KernelImage*, VulkanKernel> kernels_;
};

// `buffer` must come from a VulkanDevice.
VkBuffer handle_of(const gpu::Buffer& buffer);
Address address_of(const gpu::Buffer& buffer);

// Returns the range to flush or invalidate for the span, if it lies in host memory that is not coherent.
std::optional<VkMappedMemoryRange> incoherent_range(const gpu::Span& span);

}  // namespace lockstep::vulkan
