// A libvulkan.so.1 that passes every call to the real loader, but gives each device the VkPhysicalDeviceType
// in STANDIN_VULKAN_TYPE, and a place on PCI bus 0x3b. Mesa's software driver then poses as the GPU of the
// stand-in for CUDA, and its scores are right.
#include <dlfcn.h>

#define VK_NO_PROTOTYPES
#include <vulkan/vulkan_core.h>

#include <cstdlib>
#include <string_view>

namespace {

PFN_vkGetPhysicalDeviceProperties real_properties = nullptr;
PFN_vkGetPhysicalDeviceProperties2 real_chained_properties = nullptr;
PFN_vkEnumerateDeviceExtensionProperties real_extensions = nullptr;

void get_properties(VkPhysicalDevice device, VkPhysicalDeviceProperties* properties) {
  real_properties(device, properties);
  if (const char* type = std::getenv("STANDIN_VULKAN_TYPE"))
    properties->deviceType = static_cast<VkPhysicalDeviceType>(std::strtol(type, nullptr, 10));
}

void get_chained_properties(VkPhysicalDevice device, VkPhysicalDeviceProperties2* properties) {
  auto* place = static_cast<VkPhysicalDevicePCIBusInfoPropertiesEXT*>(properties->pNext);
  if (place != nullptr && place->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PCI_BUS_INFO_PROPERTIES_EXT) {
    *place = {.sType = place->sType, .pciBus = 0x3b};
  } else {
    real_chained_properties(device, properties);
  }
}

VkResult list_extensions(VkPhysicalDevice device, const char* layer, uint32_t* count,
                         VkExtensionProperties* extensions) {
  const VkResult result = real_extensions(device, layer, count, extensions);
  if (extensions != nullptr) extensions[*count] = {VK_EXT_PCI_BUS_INFO_EXTENSION_NAME, 1};
  ++*count;
  return result;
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
  if (wanted == "vkGetPhysicalDeviceProperties2")
    return replace(found, real_chained_properties, get_chained_properties);
  if (wanted == "vkEnumerateDeviceExtensionProperties")
    return replace(found, real_extensions, list_extensions);
  return found;
}
