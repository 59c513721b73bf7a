// A libvulkan.so.1 that passes every call to the real loader, but gives each device the VkPhysicalDeviceType
// in STANDIN_VULKAN_TYPE. Mesa's software driver then poses as a GPU, and its scores are right.
#include <dlfcn.h>

#define VK_NO_PROTOTYPES
#include <vulkan/vulkan_core.h>

#include <cstdlib>
#include <string_view>

namespace {

PFN_vkGetPhysicalDeviceProperties real_properties = nullptr;

void get_properties(VkPhysicalDevice device, VkPhysicalDeviceProperties* properties) {
  real_properties(device, properties);
  if (const char* type = std::getenv("STANDIN_VULKAN_TYPE"))
    properties->deviceType = static_cast<VkPhysicalDeviceType>(std::strtol(type, nullptr, 10));
}

template <class Function>
PFN_vkVoidFunction replace(PFN_vkVoidFunction found, Function& real, Function own) {
  real = reinterpret_cast<Function>(found);
  return reinterpret_cast<PFN_vkVoidFunction>(own);
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): the name is the loader's.
extern "C" PFN_vkVoidFunction vkGetInstanceProcAddr(VkInstance instance, const char* name) {
  static const auto find = reinterpret_cast<PFN_vkGetInstanceProcAddr>(
      dlsym(dlopen(REAL_LOADER, RTLD_NOW | RTLD_LOCAL), "vkGetInstanceProcAddr"));
  const PFN_vkVoidFunction found = find(instance, name);
  const std::string_view wanted = name;
  if (wanted == "vkGetPhysicalDeviceProperties") return replace(found, real_properties, get_properties);
  return found;
}
