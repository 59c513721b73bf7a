// Entry points, kept per instance and per device so that several can be in use at once.
#pragma once

#define VK_NO_PROTOTYPES
#include <vulkan/vulkan_core.h>

#include <cstdint>
#include <string_view>
#include <utility>

namespace lockstep::vulkan {

#define LOCKSTEP_VULKAN_INSTANCE_FUNCTIONS(X) \
  X(vkCreateDevice)                           \
  X(vkDestroyInstance)                        \
  X(vkEnumerateDeviceExtensionProperties)     \
  X(vkEnumeratePhysicalDevices)               \
  X(vkGetDeviceProcAddr)                      \
  X(vkGetPhysicalDeviceFeatures2)             \
  X(vkGetPhysicalDeviceMemoryProperties)      \
  X(vkGetPhysicalDeviceProperties)            \
  X(vkGetPhysicalDeviceProperties2)           \
  X(vkGetPhysicalDeviceQueueFamilyProperties)

#define LOCKSTEP_VULKAN_DEVICE_FUNCTIONS(X) \
  X(vkAllocateCommandBuffers)               \
  X(vkAllocateDescriptorSets)               \
  X(vkAllocateMemory)                       \
  X(vkBeginCommandBuffer)                   \
  X(vkBindBufferMemory)                     \
  X(vkCmdBindDescriptorSets)                \
  X(vkCmdBindPipeline)                      \
  X(vkCmdCopyBuffer)                        \
  X(vkCmdCopyImageToBuffer)                 \
  X(vkCmdDispatch)                          \
  X(vkCmdFillBuffer)                        \
  X(vkCmdPipelineBarrier)                   \
  X(vkCmdPushConstants)                     \
  X(vkCreateBuffer)                         \
  X(vkCreateCommandPool)                    \
  X(vkCreateComputePipelines)               \
  X(vkCreateDescriptorPool)                 \
  X(vkCreateDescriptorSetLayout)            \
  X(vkCreateFence)                          \
  X(vkCreateImageView)                      \
  X(vkCreatePipelineLayout)                 \
  X(vkCreateSemaphore)                      \
  X(vkCreateShaderModule)                   \
  X(vkDestroyBuffer)                        \
  X(vkDestroyCommandPool)                   \
  X(vkDestroyDescriptorPool)                \
  X(vkDestroyDescriptorSetLayout)           \
  X(vkDestroyDevice)                        \
  X(vkDestroyFence)                         \
  X(vkDestroyImageView)                     \
  X(vkDestroyPipeline)                      \
  X(vkDestroyPipelineLayout)                \
  X(vkDestroySemaphore)                     \
  X(vkDestroyShaderModule)                  \
  X(vkEndCommandBuffer)                     \
  X(vkFlushMappedMemoryRanges)              \
  X(vkFreeMemory)                           \
  X(vkGetBufferDeviceAddress)               \
  X(vkGetBufferMemoryRequirements)          \
  X(vkGetDeviceQueue)                       \
  X(vkGetSemaphoreCounterValue)             \
  X(vkInvalidateMappedMemoryRanges)         \
  X(vkMapMemory)                            \
  X(vkQueueSubmit)                          \
  X(vkQueueWaitIdle)                        \
  X(vkResetCommandPool)                     \
  X(vkResetFences)                          \
  X(vkUpdateDescriptorSets)                 \
  X(vkWaitForFences)                        \
  X(vkWaitSemaphores)

#define LOCKSTEP_DECLARE(name) PFN_##name name = nullptr;

struct Instance {
  explicit Instance(bool validate = false);
  // Borrows a client's instance. A null loader stands for the system's.
  Instance(VkInstance borrowed, PFN_vkGetInstanceProcAddr loader);
  ~Instance();
  Instance(const Instance&) = delete;
  Instance& operator=(const Instance&) = delete;

  bool owned;
  PFN_vkGetInstanceProcAddr find;
  VkInstance handle = VK_NULL_HANDLE;
  LOCKSTEP_VULKAN_INSTANCE_FUNCTIONS(LOCKSTEP_DECLARE)

 private:
  void bind_functions();
};

bool has_extension(const Instance& instance, VkPhysicalDevice device, std::string_view name);

// Owns its VkDevice, unless the instance is borrowed.
struct DeviceApi {
  DeviceApi(const Instance& instance, VkDevice device);
  ~DeviceApi() {
    if (owned) vkDestroyDevice(handle, nullptr);
  }
  DeviceApi(const DeviceApi&) = delete;
  DeviceApi& operator=(const DeviceApi&) = delete;

  bool owned;
  VkDevice handle;
  LOCKSTEP_VULKAN_DEVICE_FUNCTIONS(LOCKSTEP_DECLARE)
};

#undef LOCKSTEP_DECLARE

void check(VkResult result, std::string_view action);

// Handles cross the C API as integers.
template <class Handle>
Handle to_handle(uintptr_t value) {
  return reinterpret_cast<Handle>(value);
}

// Owns an object of a device, and destroys it.
template <class Handle>
class Owned {
 public:
  using Destroy = void(VKAPI_PTR*)(VkDevice, Handle, const VkAllocationCallbacks*);

  Owned() = default;
  Owned(const DeviceApi& api, Destroy destroy, Handle handle)
      : device_(api.handle), destroy_(destroy), handle_(handle) {}

  // Creates the object with a vkCreate function of the usual signature.
  template <class Create, class Info>
  Owned(const DeviceApi& api, Create create, Destroy destroy, const Info& info, std::string_view action)
      : device_(api.handle), destroy_(destroy) {
    check(create(device_, &info, nullptr, &handle_), action);
  }

  Owned(Owned&& other) noexcept { *this = std::move(other); }
  Owned& operator=(Owned&& other) noexcept {
    std::swap(device_, other.device_);
    std::swap(destroy_, other.destroy_);
    std::swap(handle_, other.handle_);
    return *this;
  }
  ~Owned() {
    if (handle_ != VK_NULL_HANDLE) destroy_(device_, handle_, nullptr);
  }

  const Handle& get() const { return handle_; }

 private:
  VkDevice device_ = VK_NULL_HANDLE;
  Destroy destroy_ = nullptr;
  Handle handle_ = VK_NULL_HANDLE;
};

}  // namespace lockstep::vulkan
