// Holds Vulkan's entry points for each instance and each device, so that several can be in use at once.
#pragma once

#define VK_NO_PROTOTYPES
// The library is opened by gpu::DriverLibrary, whose errors say what to install.
#define VULKAN_HPP_ENABLE_DYNAMIC_LOADER_TOOL 0
// A client of the static library may use other headers, whose classes must not be confused with these.
#define VULKAN_HPP_NAMESPACE lockstep_vk
namespace lockstep_vk {
// The headers of version 1.4.341 use the default name in one place.
namespace vk = ::lockstep_vk;  // NOLINT(misc-unused-alias-decls)
}  // namespace lockstep_vk
#include <vulkan/vulkan.hpp>

#include <cstdint>
#include <string_view>
#include <utility>

namespace lockstep::vulkan {

// This is Vulkan-Hpp's table of every function. Its name depends on the version of the headers.
using FunctionTable = VULKAN_HPP_DEFAULT_DISPATCHER_TYPE;

struct Instance : FunctionTable {
  explicit Instance(bool validate = false);
  // Borrows a client's instance. A null loader stands for the system's.
  Instance(VkInstance borrowed, PFN_vkGetInstanceProcAddr loader);
  ~Instance();
  Instance(const Instance&) = delete;
  Instance& operator=(const Instance&) = delete;

  bool owned;
  VkInstance handle = VK_NULL_HANDLE;

 private:
  void load_functions();
};

bool has_extension(const Instance& instance, VkPhysicalDevice device, std::string_view name);

// Owns its VkDevice, unless the instance is borrowed.
struct DeviceApi : FunctionTable {
  DeviceApi(const Instance& instance, VkDevice device);
  ~DeviceApi() {
    if (owned) vkDestroyDevice(handle, nullptr);
  }
  DeviceApi(const DeviceApi&) = delete;
  DeviceApi& operator=(const DeviceApi&) = delete;

  bool owned;
  VkDevice handle;
};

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
