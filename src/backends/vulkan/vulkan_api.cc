#include "backends/vulkan/vulkan_api.h"

#include <algorithm>
#include <atomic>
#include <functional>
#include <vector>

#include "core/fail.h"
#include "gpu/driver_library.h"

namespace lockstep::vulkan {
namespace {

#if defined(_WIN32)
constexpr auto kLoaderFiles = {"vulkan-1.dll"};
constexpr std::string_view kHowToGetVulkan = "install the graphics driver of your GPU's maker";
#elif defined(__APPLE__)
// macOS does not search the folders of Homebrew and the Vulkan SDK. MoltenVK also works without the loader.
constexpr auto kLoaderFiles = {
    "libvulkan.1.dylib", "/opt/homebrew/lib/libvulkan.1.dylib", "/usr/local/lib/libvulkan.1.dylib",
    "libMoltenVK.dylib", "/opt/homebrew/lib/libMoltenVK.dylib", "/usr/local/lib/libMoltenVK.dylib"};
constexpr std::string_view kHowToGetVulkan = "install MoltenVK with `brew install molten-vk`";
#else
constexpr auto kLoaderFiles = {"libvulkan.so.1"};
constexpr std::string_view kHowToGetVulkan =
    "install the Vulkan loader and your GPU's driver (Debian: libvulkan1, and mesa-vulkan-drivers or "
    "NVIDIA's)";
#endif

PFN_vkGetInstanceProcAddr open_loader() {
  PFN_vkGetInstanceProcAddr entry = nullptr;
  gpu::DriverLibrary("vulkan", kLoaderFiles, kHowToGetVulkan).bind(entry, "vkGetInstanceProcAddr");
  return entry;
}

PFN_vkGetInstanceProcAddr system_loader() {
  static const PFN_vkGetInstanceProcAddr entry = open_loader();
  return entry;
}

// The table leaves a function null if it is newer than the driver, or than the version that a client's
// instance asked for.
void require_vulkan_1_2(bool has_functions) {
  if (!has_functions)
    fail(std::errc::no_such_device, "vulkan: the driver is too old; install one for Vulkan 1.2");
}

// `list` is one of Vulkan's calls that give a count, and then that many extensions.
template <class List>
bool lists_extension(const List& list, std::string_view name) {
  uint32_t count = 0;
  check(list(&count, nullptr), "list extensions");
  std::vector<VkExtensionProperties> extensions(count);
  check(list(&count, extensions.data()), "list extensions");
  return std::ranges::any_of(extensions,
                             [&](const auto& extension) { return extension.extensionName == name; });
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
      fail(std::errc::no_such_device, "vulkan: could not {}: no driver is installed; {}", action,
           kHowToGetVulkan);
    case VK_ERROR_LAYER_NOT_PRESENT:
      fail(std::errc::no_such_device, "vulkan: could not {}: the validation layer is not installed", action);
    default: fail(std::errc::io_error, "vulkan: could not {}: VkResult {}", action, static_cast<int>(result));
  }
}

bool has_extension(const Instance& instance, VkPhysicalDevice device, std::string_view name) {
  return lists_extension(std::bind_front(instance.vkEnumerateDeviceExtensionProperties, device, nullptr),
                         name);
}

Instance::Instance(bool validate) : owned(true) {
  init(system_loader());
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                      .pEngineName = "Lockstep",
                                      .apiVersion = VK_API_VERSION_1_2};
  const char* const layer = "VK_LAYER_KHRONOS_validation";
  VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                            .pApplicationInfo = &application,
                            .enabledLayerCount = validate ? 1U : 0U,
                            .ppEnabledLayerNames = &layer};
  // The loader hides drivers that lack parts of Vulkan, as MoltenVK does, unless it is asked for them.
  const char* const portability = VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME;
  if (lists_extension(std::bind_front(vkEnumerateInstanceExtensionProperties, nullptr), portability)) {
    info.flags = VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR;
    info.enabledExtensionCount = 1;
    info.ppEnabledExtensionNames = &portability;
  }
  check(vkCreateInstance(&info, nullptr, &handle), "start");
  load_functions();
}

Instance::Instance(VkInstance borrowed, PFN_vkGetInstanceProcAddr loader) : owned(false), handle(borrowed) {
  vkGetInstanceProcAddr = loader != nullptr ? loader : system_loader();
  load_functions();
}

// The loader unloads the drivers with the last instance, and NVIDIA's driver fails after a dozen reloads. One
// instance is therefore never destroyed.
Instance::~Instance() {
  static std::atomic<VkInstance> kept;
  VkInstance none = VK_NULL_HANDLE;
  if (owned && !kept.compare_exchange_strong(none, handle)) vkDestroyInstance(handle, nullptr);
}

void Instance::load_functions() {
  init(lockstep_vk::Instance(handle));
  require_vulkan_1_2(vkGetPhysicalDeviceFeatures2 != nullptr && vkGetPhysicalDeviceProperties2 != nullptr);
}

DeviceApi::DeviceApi(const Instance& instance, VkDevice device) : owned(instance.owned), handle(device) {
  vkGetDeviceProcAddr = instance.vkGetDeviceProcAddr;
  init(lockstep_vk::Device(handle));
  require_vulkan_1_2(vkGetBufferDeviceAddress != nullptr && vkGetSemaphoreCounterValue != nullptr &&
                     vkWaitSemaphores != nullptr);
}

}  // namespace lockstep::vulkan
