// The Vulkan back end.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "gpu/pci_address.h"
#include "lockstep/device.h"

namespace lockstep::vulkan {

// Those with a compute queue: discrete ones first, software ones last.
std::vector<DeviceInfo> list_devices();
std::vector<gpu::PciAddress> pci_addresses();  // In the same order.

DeviceHandle open(int index);

// The same under Khronos's validation layer.
DeviceHandle open_validated(int index);

// A device and one of its queues, as they pass between the library and a client.
struct SharedDevice {
  uintptr_t instance = 0;
  uintptr_t physical_device = 0;
  uintptr_t device = 0;
  uintptr_t queue = 0;
  uint32_t queue_family = 0;
  uint32_t api_version = 0;                // 0 if unknown
  uintptr_t loader = 0;                    // vkGetInstanceProcAddr, or 0 for the system's
  const void* enabled_features = nullptr;  // a VkPhysicalDeviceFeatures2; null if unknown
  void (*lock_queue)(void* opaque) = nullptr;
  void (*unlock_queue)(void* opaque) = nullptr;
  void* opaque = nullptr;
  std::shared_ptr<const void> owner;  // A device that borrows these objects keeps it alive.
};

// The client's objects must outlive the result.
DeviceHandle borrow(const SharedDevice& shared);

// Bytes copied between host and device memory.
struct Traffic {
  uint64_t to_device = 0;
  uint64_t to_host = 0;
};

// These take a device of this back end.
SharedDevice share(gpu::Device& device);
Traffic traffic(const gpu::Device& device);
int driver_index(const gpu::Device& device);  // Its place in the list of vkEnumeratePhysicalDevices.

}  // namespace lockstep::vulkan
