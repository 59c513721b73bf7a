#include "vulkan/client_device.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace lockstep::test {
namespace {

constexpr const char* kValidation = "VK_LAYER_KHRONOS_validation";

// Wraps a Vulkan call that first gives a count, and then the items.
template <class Item, class List>
std::vector<Item> listed(List list) {
  uint32_t count = 0;
  list(&count, static_cast<Item*>(nullptr));
  std::vector<Item> items(count);
  list(&count, items.data());
  return items;
}

}  // namespace

void expect_success(VkResult result) {
  if (result != VK_SUCCESS) throw std::runtime_error("the client got VkResult " + std::to_string(result));
}

bool ClientDevice::can_validate() {
  return std::ranges::any_of(listed<VkLayerProperties>(vkEnumerateInstanceLayerProperties),
                             [](const auto& layer) { return std::string(layer.layerName) == kValidation; });
}

ClientDevice::ClientDevice(const Settings& settings) {
  make_instance(settings.validate);
  make_device(settings);
  vkGetDeviceQueue(device_, family_, 0, &queue_);
  const VkCommandPoolCreateInfo pool{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                     .queueFamilyIndex = family_};
  expect_success(vkCreateCommandPool(device_, &pool, nullptr, &pool_));
}

ClientDevice::~ClientDevice() {
  vkDeviceWaitIdle(device_);
  vkDestroyCommandPool(device_, pool_, nullptr);
  vkDestroyDevice(device_, nullptr);
  if (messenger_ != VK_NULL_HANDLE) {
    reinterpret_cast<PFN_vkDestroyDebugUtilsMessengerEXT>(
        vkGetInstanceProcAddr(instance_, "vkDestroyDebugUtilsMessengerEXT"))(instance_, messenger_, nullptr);
  }
  vkDestroyInstance(instance_, nullptr);
}

void ClientDevice::make_instance(bool validate) {
  const auto synchronisation = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
  const VkValidationFeaturesEXT checks{.sType = VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT,
                                       .enabledValidationFeatureCount = 1,
                                       .pEnabledValidationFeatures = &synchronisation};
  const std::vector extensions{+VK_EXT_DEBUG_UTILS_EXTENSION_NAME,
                               +VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME};
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                      .apiVersion = VK_API_VERSION_1_2};
  const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                  .pNext = validate ? &checks : nullptr,
                                  .pApplicationInfo = &application,
                                  .enabledLayerCount = validate ? 1U : 0U,
                                  .ppEnabledLayerNames = &kValidation,
                                  .enabledExtensionCount = validate ? 2U : 0U,
                                  .ppEnabledExtensionNames = extensions.data()};
  expect_success(vkCreateInstance(&info, nullptr, &instance_));
  if (!validate) return;

  const VkDebugUtilsMessengerCreateInfoEXT messenger{
      .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
      .messageSeverity =
          VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
      .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
      .pfnUserCallback =
          [](auto /*severity*/, auto /*type*/, const auto* data, void* self) {
            auto& client = *static_cast<ClientDevice*>(self);
            const std::scoped_lock lock(client.complaints_mutex_);
            client.complaints_.emplace_back(data->pMessage);
            return VkBool32{VK_FALSE};
          },
      .pUserData = this};
  expect_success(reinterpret_cast<PFN_vkCreateDebugUtilsMessengerEXT>(vkGetInstanceProcAddr(
      instance_, "vkCreateDebugUtilsMessengerEXT"))(instance_, &messenger, nullptr, &messenger_));
}

void ClientDevice::make_device(const Settings& settings) {
  auto devices = listed<VkPhysicalDevice>(
      [&](uint32_t* count, auto* items) { vkEnumeratePhysicalDevices(instance_, count, items); });
  std::ranges::stable_sort(devices, {}, [](VkPhysicalDevice device) {
    VkPhysicalDeviceProperties properties;
    vkGetPhysicalDeviceProperties(device, &properties);
    return properties.deviceType != VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
  });
  physical_ = devices.at(settings.last_device ? devices.size() - 1 : 0);
  const auto families = listed<VkQueueFamilyProperties>([&](uint32_t* count, auto* items) {
    vkGetPhysicalDeviceQueueFamilyProperties(physical_, count, items);
  });
  for (uint32_t i = 0; i < families.size(); ++i) {
    if ((families[i].queueFlags & VK_QUEUE_COMPUTE_BIT) == 0) continue;
    family_ = i;
    if (((families[i].queueFlags & VK_QUEUE_GRAPHICS_BIT) != 0) == settings.graphics_queue) break;
  }

  features12_ = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
                 .storageBuffer8BitAccess = VK_TRUE,
                 .scalarBlockLayout = VK_TRUE,
                 .timelineSemaphore = VK_TRUE,
                 .bufferDeviceAddress = VK_TRUE};
  features11_ = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES, &features12_, VK_TRUE};
  features_ = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &features11_, {.shaderInt64 = VK_TRUE}};
  const float priority = 1;
  const VkDeviceQueueCreateInfo queue{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                      .queueFamilyIndex = family_,
                                      .queueCount = 1,
                                      .pQueuePriorities = &priority};
  const VkDeviceCreateInfo info{VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, &features_, 0, 1, &queue};
  expect_success(vkCreateDevice(physical_, &info, nullptr, &device_));
}

VmafVulkanSharedDevice ClientDevice::shared() {
  return {.handles = {reinterpret_cast<uintptr_t>(instance_), reinterpret_cast<uintptr_t>(physical_),
                      reinterpret_cast<uintptr_t>(device_), reinterpret_cast<uintptr_t>(queue_), family_,
                      VK_API_VERSION_1_2},
          .get_instance_proc_addr = reinterpret_cast<uintptr_t>(vkGetInstanceProcAddr),
          .enabled_features = &features_,
          .lock_queue =
              [](void* self) {
                static_cast<ClientDevice*>(self)->queue_mutex_.lock();
                ++static_cast<ClientDevice*>(self)->locks_taken_;
              },
          .unlock_queue = [](void* self) { static_cast<ClientDevice*>(self)->queue_mutex_.unlock(); },
          .opaque = this};
}

VkDeviceMemory ClientDevice::allocate(const VkMemoryRequirements& needs, bool mapped) const {
  const VkMemoryPropertyFlags wanted =
      mapped ? VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT
             : VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
  VkPhysicalDeviceMemoryProperties types;
  vkGetPhysicalDeviceMemoryProperties(physical_, &types);
  for (uint32_t type = 0; type < types.memoryTypeCount; ++type) {
    if ((needs.memoryTypeBits >> type & 1) == 0 || (wanted & ~types.memoryTypes[type].propertyFlags) != 0)
      continue;
    const VkMemoryAllocateInfo info{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, needs.size, type};
    VkDeviceMemory memory = VK_NULL_HANDLE;
    expect_success(vkAllocateMemory(device_, &info, nullptr, &memory));
    return memory;
  }
  throw std::runtime_error("the client found no fitting memory");
}

VkCommandBuffer ClientDevice::begin() const {
  const VkCommandBufferAllocateInfo info{
      .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = pool_, .commandBufferCount = 1};
  VkCommandBuffer commands = VK_NULL_HANDLE;
  expect_success(vkAllocateCommandBuffers(device_, &info, &commands));
  const VkCommandBufferBeginInfo start{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  expect_success(vkBeginCommandBuffer(commands, &start));
  return commands;
}

void ClientDevice::submit(VkCommandBuffer commands, VkSemaphore semaphore, uint64_t value) {
  expect_success(vkEndCommandBuffer(commands));
  const uint64_t next = value + 1;
  const VkPipelineStageFlags stage = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
  const VkTimelineSemaphoreSubmitInfo values{
      VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO, nullptr, 1, &value, 1, &next};
  const VkSubmitInfo info{
      VK_STRUCTURE_TYPE_SUBMIT_INFO, &values, 1, &semaphore, &stage, 1, &commands, 1, &semaphore};
  const std::scoped_lock lock(queue_mutex_);
  expect_success(vkQueueSubmit(queue_, 1, &info, VK_NULL_HANDLE));
}

std::vector<std::string> ClientDevice::take_complaints() {
  const std::scoped_lock lock(complaints_mutex_);
  return std::exchange(complaints_, {});
}

}  // namespace lockstep::test
