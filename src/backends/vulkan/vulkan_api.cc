#include "backends/vulkan/vulkan_api.h"

#include <algorithm>
#include <atomic>
#include <vector>

#include "core/fail.h"
#include "gpu/driver_library.h"

namespace lockstep::vulkan {
namespace {

PFN_vkGetInstanceProcAddr open_loader() {
  PFN_vkGetInstanceProcAddr entry = nullptr;
  gpu::DriverLibrary("vulkan", "libvulkan.so.1",
                     "install the Vulkan loader (Debian: libvulkan1) and a driver")
      .bind(entry, "vkGetInstanceProcAddr");
  return entry;
}

PFN_vkGetInstanceProcAddr system_loader() {
  static const PFN_vkGetInstanceProcAddr entry = open_loader();
  return entry;
}

template <class Function>
void bind(Function& function, PFN_vkVoidFunction address, const char* name) {
  if (address == nullptr) fail(std::errc::no_such_device, "vulkan: the driver is too old to have {}", name);
  function = reinterpret_cast<Function>(address);
}

}  // namespace

void check(VkResult result, std::string_view action) {
  switch (result) {
    case VK_SUCCESS: return;
    case VK_ERROR_OUT_OF_HOST_MEMORY:
    case VK_ERROR_OUT_OF_DEVICE_MEMORY:
      fail(std::errc::not_enough_memory, "vulkan: could not {}: out of memory", action);
    case VK_ERROR_DEVICE_LOST: fail(std::errc::io_error, "vulkan: could not {}: the device was lost", action);
    case VK_ERROR_INCOMPATIBLE_DRIVER:
      fail(std::errc::no_such_device, "vulkan: could not {}: no driver is installed", action);
    case VK_ERROR_LAYER_NOT_PRESENT:
      fail(std::errc::no_such_device, "vulkan: could not {}: the validation layer is not installed", action);
    default: fail(std::errc::io_error, "vulkan: could not {}: VkResult {}", action, static_cast<int>(result));
  }
}

bool has_extension(const Instance& instance, VkPhysicalDevice device, std::string_view name) {
  uint32_t count = 0;
  check(instance.vkEnumerateDeviceExtensionProperties(device, nullptr, &count, nullptr), "list extensions");
  std::vector<VkExtensionProperties> extensions(count);
  check(instance.vkEnumerateDeviceExtensionProperties(device, nullptr, &count, extensions.data()),
        "list extensions");
  return std::ranges::any_of(extensions,
                             [&](const auto& extension) { return extension.extensionName == name; });
}

Instance::Instance(bool validate) : owned(true), find(system_loader()) {
  PFN_vkCreateInstance create = nullptr;
  bind(create, find(nullptr, "vkCreateInstance"), "vkCreateInstance");
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                      .pEngineName = "Lockstep",
                                      .apiVersion = VK_API_VERSION_1_2};
  const char* const layer = "VK_LAYER_KHRONOS_validation";
  const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                  .pApplicationInfo = &application,
                                  .enabledLayerCount = validate ? 1U : 0U,
                                  .ppEnabledLayerNames = &layer};
  check(create(&info, nullptr, &handle), "start");
  bind_functions();
}

Instance::Instance(VkInstance borrowed, PFN_vkGetInstanceProcAddr loader)
    : owned(false), find(loader != nullptr ? loader : system_loader()), handle(borrowed) {
  bind_functions();
}

// The loader unloads the drivers with the last instance, and NVIDIA's fails after a dozen reloads. So one is
// never destroyed.
Instance::~Instance() {
  static std::atomic<VkInstance> kept;
  VkInstance none = VK_NULL_HANDLE;
  if (owned && !kept.compare_exchange_strong(none, handle)) vkDestroyInstance(handle, nullptr);
}

void Instance::bind_functions() {
#define LOCKSTEP_BIND(name) bind(name, find(handle, #name), #name);
  LOCKSTEP_VULKAN_INSTANCE_FUNCTIONS(LOCKSTEP_BIND)
#undef LOCKSTEP_BIND
}

DeviceApi::DeviceApi(const Instance& instance, VkDevice device) : owned(instance.owned), handle(device) {
#define LOCKSTEP_BIND(name) bind(name, instance.vkGetDeviceProcAddr(handle, #name), #name);
  LOCKSTEP_VULKAN_DEVICE_FUNCTIONS(LOCKSTEP_BIND)
#undef LOCKSTEP_BIND
}

}  // namespace lockstep::vulkan
