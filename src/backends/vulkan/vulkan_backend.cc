// Finds the devices that can run the kernels, and opens one.
#include "backends/vulkan/vulkan_backend.h"

#include <algorithm>
#include <array>

#include "backends/vulkan/vulkan_device.h"
#include "core/fail.h"

namespace lockstep::vulkan {
namespace {

constexpr uint32_t kMaxQueues = 5;  // one for uploads, and one for each submission in flight
constexpr uint32_t kGroupSize = 256;
constexpr uint32_t kGroupMemory = 32768;

struct Candidate {
  VkPhysicalDevice handle;
  VkPhysicalDeviceProperties properties;
  QueueChoice queues;
  DeviceInfo info;
};

// A family without graphics usually has several queues, which keep the GPU fuller than one.
QueueChoice choose_queues(const Instance& instance, VkPhysicalDevice device) {
  uint32_t count = 0;
  instance.vkGetPhysicalDeviceQueueFamilyProperties(device, &count, nullptr);
  std::vector<VkQueueFamilyProperties> families(count);
  instance.vkGetPhysicalDeviceQueueFamilyProperties(device, &count, families.data());
  QueueChoice choice;
  for (uint32_t i = 0; i < count; ++i) {
    if ((families[i].queueFlags & VK_QUEUE_COMPUTE_BIT) == 0) continue;
    choice = {i, std::min(families[i].queueCount, kMaxQueues)};
    if ((families[i].queueFlags & VK_QUEUE_GRAPHICS_BIT) == 0) break;
  }
  return choice;
}

DeviceKind kind_of(VkPhysicalDeviceType type) {
  switch (type) {
    case VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU: return DeviceKind::kDiscrete;
    case VK_PHYSICAL_DEVICE_TYPE_CPU: return DeviceKind::kSoftware;
    default: return DeviceKind::kIntegrated;
  }
}

std::vector<Candidate> find_candidates(const Instance& instance) {
  uint32_t count = 0;
  check(instance.vkEnumeratePhysicalDevices(instance.handle, &count, nullptr), "list the devices");
  std::vector<VkPhysicalDevice> handles(count);
  check(instance.vkEnumeratePhysicalDevices(instance.handle, &count, handles.data()), "list the devices");
  std::vector<Candidate> found;
  for (VkPhysicalDevice handle : handles) {
    Candidate candidate{handle, {}, choose_queues(instance, handle), {}};
    instance.vkGetPhysicalDeviceProperties(handle, &candidate.properties);
    candidate.info = {"vulkan", 0, candidate.properties.deviceName, kind_of(candidate.properties.deviceType)};
    if (candidate.queues.count > 0) found.push_back(std::move(candidate));
  }
  std::ranges::stable_sort(found, {}, [](const Candidate& candidate) { return candidate.info.kind; });
  for (int i = 0; i < std::ssize(found); ++i) found[i].info.index = i;
  return found;
}

// The chain of feature structs. It points into itself.
struct FeatureChain {
  FeatureChain() = default;
  FeatureChain(const FeatureChain&) = delete;
  FeatureChain& operator=(const FeatureChain&) = delete;

  std::array<std::pair<const char*, VkBool32*>, 6> needed() {
    return {{{"shaderInt64", &all.features.shaderInt64},
             {"storageBuffer16BitAccess", &v11.storageBuffer16BitAccess},
             {"storageBuffer8BitAccess", &v12.storageBuffer8BitAccess},
             {"scalarBlockLayout", &v12.scalarBlockLayout},
             {"timelineSemaphore", &v12.timelineSemaphore},
             {"bufferDeviceAddress", &v12.bufferDeviceAddress}}};
  }

  VkPhysicalDeviceVulkan12Features v12{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES};
  VkPhysicalDeviceVulkan11Features v11{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES,
                                       .pNext = &v12};
  VkPhysicalDeviceFeatures2 all{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, .pNext = &v11};
};

void check_abilities(const Instance& instance, const Candidate& device) {
  const auto require = [&](bool present, std::string_view what) {
    if (!present) fail(std::errc::no_such_device, "vulkan: {} lacks {}", device.info.name, what);
  };
  require(device.properties.apiVersion >= VK_API_VERSION_1_2, "Vulkan 1.2");
  FeatureChain offered;
  instance.vkGetPhysicalDeviceFeatures2(device.handle, &offered.all);
  for (const auto& [name, flag] : offered.needed()) require(*flag == VK_TRUE, name);

  VkPhysicalDeviceSubgroupProperties subgroup{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES};
  VkPhysicalDeviceProperties2 properties{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                         .pNext = &subgroup};
  instance.vkGetPhysicalDeviceProperties2(device.handle, &properties);
  require((subgroup.supportedOperations & VK_SUBGROUP_FEATURE_ARITHMETIC_BIT) != 0, "subgroup arithmetic");
  const VkPhysicalDeviceLimits& limits = device.properties.limits;
  require(std::min(limits.maxComputeWorkGroupInvocations, limits.maxComputeWorkGroupSize[0]) >= kGroupSize,
          "groups of 256 threads");
  require(limits.maxComputeSharedMemorySize >= kGroupMemory, "32 KB of group memory");
}

VkDevice create_device(const Instance& instance, const Candidate& device) {
  FeatureChain enabled;
  for (const auto& [name, flag] : enabled.needed()) *flag = VK_TRUE;
  const std::vector<float> priorities(device.queues.count, 0.5F);
  const VkDeviceQueueCreateInfo queues{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                       .queueFamilyIndex = device.queues.family,
                                       .queueCount = device.queues.count,
                                       .pQueuePriorities = priorities.data()};
  const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                .pNext = &enabled.all,
                                .queueCreateInfoCount = 1,
                                .pQueueCreateInfos = &queues};
  VkDevice handle = VK_NULL_HANDLE;
  check(instance.vkCreateDevice(device.handle, &info, nullptr, &handle),
        fmt::format("open {}", device.info.name));
  return handle;
}

}  // namespace

std::vector<DeviceInfo> list_devices() {
  std::vector<DeviceInfo> infos;
  for (Candidate& candidate : find_candidates(Instance())) infos.push_back(std::move(candidate.info));
  return infos;
}

DeviceHandle open(int index) {
  auto instance = std::make_unique<Instance>();
  const std::vector<Candidate> candidates = find_candidates(*instance);
  gpu::check_device_index("vulkan", index, candidates.size());
  const Candidate& chosen = candidates[index];
  check_abilities(*instance, chosen);
  VkDevice device = create_device(*instance, chosen);
  return std::make_shared<VulkanDevice>(std::move(instance), chosen.handle, device, chosen.queues,
                                        chosen.info);
}

}  // namespace lockstep::vulkan
