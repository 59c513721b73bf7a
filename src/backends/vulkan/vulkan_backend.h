// The Vulkan back end.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "gpu/pci_address.h"
#include "lockstep/device.h"

namespace lockstep::vulkan {

// Lists the devices that have a compute queue, with discrete ones first and software ones last.
std::vector<DeviceInfo> list_devices();
// The addresses are in the order of list_devices().
std::vector<gpu::PciAddress> pci_addresses();

DeviceHandle open(int index);

// Opens the device under Khronos's validation layer.
DeviceHandle open_validated(int index);

// A device and one of its queues, as they pass between the library and a client.
struct SharedDevice {
  uintptr_t instance = 0;
  uintptr_t physical_device = 0;
  uintptr_t device = 0;
  uintptr_t queue = 0;
  uint32_t queue_family = 0;
  // The version is 0 if it is unknown.
  uint32_t api_version = 0;
  // This is the address of vkGetInstanceProcAddr, or 0 for the system's loader.
  uintptr_t loader = 0;
  // Points to a VkPhysicalDeviceFeatures2, or is null if the features are unknown.
  const void* enabled_features = nullptr;
  void (*lock_queue)(void* opaque) = nullptr;
  void (*unlock_queue)(void* opaque) = nullptr;
  void* opaque = nullptr;
  // A device that borrows these objects keeps their owner alive.
  std::shared_ptr<const void> owner;
};

// The client's objects must outlive the result.
DeviceHandle borrow(const SharedDevice& shared);

// Bytes copied between host and device memory.
struct Traffic {
  uint64_t to_device = 0;
  uint64_t to_host = 0;
};

// The three functions below need a device of this back end.
SharedDevice share(gpu::Device& device);
Traffic traffic(const gpu::Device& device);
// Returns the device's place in the list of vkEnumeratePhysicalDevices.
int driver_index(const gpu::Device& device);

}  // namespace lockstep::vulkan
