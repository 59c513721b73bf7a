// A program's own Vulkan device, with one queue, to lend to the library.
#pragma once

#include <vulkan/vulkan_core.h>

#include <mutex>
#include <string>
#include <vector>

#include "libvmaf/libvmaf_vulkan.h"

namespace lockstep::test {

// Throws unless the call succeeded.
void expect_success(VkResult result);

class ClientDevice {
 public:
  struct Settings {
    // Validation includes the synchronisation checks.
    bool validate = false;
    bool last_device = false;
    bool graphics_queue = false;
  };

  static bool can_validate();

  explicit ClientDevice(const Settings& settings);
  ~ClientDevice();
  ClientDevice(const ClientDevice&) = delete;
  ClientDevice& operator=(const ClientDevice&) = delete;

  VmafVulkanSharedDevice shared();
  VkDevice handle() const { return device_; }
  VkPhysicalDevice physical() const { return physical_; }
  VkDeviceMemory allocate(const VkMemoryRequirements& needs, bool mapped) const;

  VkCommandBuffer begin() const;
  // Runs the commands between `value` and the value after it.
  void submit(VkCommandBuffer commands, VkSemaphore semaphore, uint64_t value);

  unsigned locks_taken() const { return locks_taken_; }

  // Returns what the validation layer has said since the last call.
  std::vector<std::string> take_complaints();

 private:
  void make_instance(bool validate);
  void make_device(const Settings& settings);

  VkInstance instance_ = VK_NULL_HANDLE;
  VkDebugUtilsMessengerEXT messenger_ = VK_NULL_HANDLE;
  VkPhysicalDevice physical_ = VK_NULL_HANDLE;
  VkPhysicalDeviceVulkan12Features features12_{};
  VkPhysicalDeviceVulkan11Features features11_{};
  VkPhysicalDeviceFeatures2 features_{};
  VkDevice device_ = VK_NULL_HANDLE;
  uint32_t family_ = 0;
  VkQueue queue_ = VK_NULL_HANDLE;
  VkCommandPool pool_ = VK_NULL_HANDLE;
  std::mutex queue_mutex_;
  unsigned locks_taken_ = 0;
  std::mutex complaints_mutex_;
  std::vector<std::string> complaints_;
};

}  // namespace lockstep::test
