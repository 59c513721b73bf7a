// Finds the devices that can run the kernels, and opens one.
#include "backends/vulkan/vulkan_backend.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "backends/vulkan/matrix_units.h"
#include "backends/vulkan/vulkan_device.h"
#include "core/fail.h"

namespace lockstep::vulkan {
namespace {

// One queue takes the imports, and the submissions in flight share the others.
constexpr uint32_t kMaxQueues = 5;
constexpr uint32_t kGroupSize = 256;
constexpr uint32_t kGroupMemory = 32768;

struct Candidate {
  VkPhysicalDevice handle;
  VkPhysicalDeviceProperties properties;
  QueueChoice queues;
  DeviceInfo info;
};

std::vector<VkQueueFamilyProperties> queue_families(const Instance& instance, VkPhysicalDevice device) {
  uint32_t count = 0;
  instance.vkGetPhysicalDeviceQueueFamilyProperties(device, &count, nullptr);
  std::vector<VkQueueFamilyProperties> families(count);
  instance.vkGetPhysicalDeviceQueueFamilyProperties(device, &count, families.data());
  return families;
}

// A family without graphics usually has several queues, which keep the GPU fuller than one.
QueueChoice choose_queues(const Instance& instance, VkPhysicalDevice device) {
  const std::vector<VkQueueFamilyProperties> families = queue_families(instance, device);
  QueueChoice choice;
  for (uint32_t i = 0; i < families.size(); ++i) {
    if ((families[i].queueFlags & VK_QUEUE_COMPUTE_BIT) == 0) continue;
    choice = {i, std::min(families[i].queueCount, kMaxQueues)};
    if ((families[i].queueFlags & VK_QUEUE_GRAPHICS_BIT) == 0) break;
  }
  return choice;
}

// Uploads on a compute queue hold up the kernels, which a discrete GPU's copy engine does not.
std::optional<uint32_t> find_copy_family(const Instance& instance, VkPhysicalDevice device) {
  constexpr VkQueueFlags kHarmless = VK_QUEUE_SPARSE_BINDING_BIT | VK_QUEUE_PROTECTED_BIT;
  const std::vector<VkQueueFamilyProperties> families = queue_families(instance, device);
  for (uint32_t i = 0; i < families.size(); ++i) {
    if ((families[i].queueFlags & ~kHarmless) == VK_QUEUE_TRANSFER_BIT) return i;
  }
  return std::nullopt;
}

DeviceKind kind_of(VkPhysicalDeviceType type) {
  switch (type) {
    case VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU: return DeviceKind::kDiscrete;
    case VK_PHYSICAL_DEVICE_TYPE_CPU: return DeviceKind::kSoftware;
    default: return DeviceKind::kIntegrated;
  }
}

std::vector<VkPhysicalDevice> physical_devices(const Instance& instance) {
  uint32_t count = 0;
  check(instance.vkEnumeratePhysicalDevices(instance.handle, &count, nullptr), "list the devices");
  std::vector<VkPhysicalDevice> handles(count);
  check(instance.vkEnumeratePhysicalDevices(instance.handle, &count, handles.data()), "list the devices");
  // A device may have gone since the devices were counted.
  handles.resize(count);
  return handles;
}

std::vector<Candidate> find_candidates(const Instance& instance) {
  std::vector<Candidate> found;
  for (VkPhysicalDevice handle : physical_devices(instance)) {
    Candidate candidate{handle, {}, choose_queues(instance, handle), {}};
    instance.vkGetPhysicalDeviceProperties(handle, &candidate.properties);
    candidate.info = {"vulkan", 0, candidate.properties.deviceName, kind_of(candidate.properties.deviceType)};
    if (candidate.info.kind == DeviceKind::kDiscrete)
      candidate.queues.copy_family = find_copy_family(instance, handle);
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

  // Adds the features that a client's chain enables, whether in the structs of Vulkan 1.2 or in each
  // feature's older struct.
  void add(const void* chain) {
    for (auto* link = static_cast<const VkBaseInStructure*>(chain); link != nullptr; link = link->pNext) {
#define LOCKSTEP_ADD(type, Struct, set, flag)                  \
  if (link->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##type) \
  set.flag |= reinterpret_cast<const VkPhysicalDevice##Struct*>(link)->flag
      LOCKSTEP_ADD(FEATURES_2, Features2, all, features.shaderInt64);
      LOCKSTEP_ADD(VULKAN_1_1_FEATURES, Vulkan11Features, v11, storageBuffer16BitAccess);
      LOCKSTEP_ADD(VULKAN_1_2_FEATURES, Vulkan12Features, v12, storageBuffer8BitAccess);
      LOCKSTEP_ADD(VULKAN_1_2_FEATURES, Vulkan12Features, v12, scalarBlockLayout);
      LOCKSTEP_ADD(VULKAN_1_2_FEATURES, Vulkan12Features, v12, timelineSemaphore);
      LOCKSTEP_ADD(VULKAN_1_2_FEATURES, Vulkan12Features, v12, bufferDeviceAddress);
      LOCKSTEP_ADD(16BIT_STORAGE_FEATURES, 16BitStorageFeatures, v11, storageBuffer16BitAccess);
      LOCKSTEP_ADD(8BIT_STORAGE_FEATURES, 8BitStorageFeatures, v12, storageBuffer8BitAccess);
      LOCKSTEP_ADD(SCALAR_BLOCK_LAYOUT_FEATURES, ScalarBlockLayoutFeatures, v12, scalarBlockLayout);
      LOCKSTEP_ADD(TIMELINE_SEMAPHORE_FEATURES, TimelineSemaphoreFeatures, v12, timelineSemaphore);
      LOCKSTEP_ADD(BUFFER_DEVICE_ADDRESS_FEATURES, BufferDeviceAddressFeatures, v12, bufferDeviceAddress);
#undef LOCKSTEP_ADD
    }
  }

  VkPhysicalDeviceVulkan12Features v12{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES};
  VkPhysicalDeviceVulkan11Features v11{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES,
                                       .pNext = &v12};
  VkPhysicalDeviceFeatures2 all{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, .pNext = &v11};
};

// The device must have Vulkan 1.2. Features are listed by Vulkan's own names, so that a user can look them up
// in what vulkaninfo prints.
std::vector<std::string_view> missing_abilities(const Instance& instance, const Candidate& device) {
  std::vector<std::string_view> missing;
  const auto require = [&](bool present, std::string_view what) {
    if (!present) missing.push_back(what);
  };
  FeatureChain offered;
  instance.vkGetPhysicalDeviceFeatures2(device.handle, &offered.all);
  for (const auto& [name, flag] : offered.needed()) require(*flag == VK_TRUE, name);

  VkPhysicalDeviceFloatControlsProperties floats{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FLOAT_CONTROLS_PROPERTIES};
  VkPhysicalDeviceSubgroupProperties subgroup{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES,
                                              .pNext = &floats};
  VkPhysicalDeviceProperties2 properties{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                         .pNext = &subgroup};
  instance.vkGetPhysicalDeviceProperties2(device.handle, &properties);
  require(floats.shaderRoundingModeRTEFloat32 == VK_TRUE, "shaderRoundingModeRTEFloat32");
  require((subgroup.supportedOperations & VK_SUBGROUP_FEATURE_ARITHMETIC_BIT) != 0, "subgroup arithmetic");
  const VkPhysicalDeviceLimits& limits = device.properties.limits;
  require(std::min(limits.maxComputeWorkGroupInvocations, limits.maxComputeWorkGroupSize[0]) >= kGroupSize,
          "groups of 256 threads");
  require(limits.maxComputeSharedMemorySize >= kGroupMemory, "32 KB of group memory");
  return missing;
}

void check_abilities(const Instance& instance, const Candidate& device) {
  constexpr std::string_view kRemedy = "update its driver, or choose another device or the back end cpu";
  if (const uint32_t version = device.properties.apiVersion; version < VK_API_VERSION_1_2) {
    fail(std::errc::no_such_device, "vulkan: {} has Vulkan {}.{}, but 1.2 is needed; {}", device.info.name,
         VK_API_VERSION_MAJOR(version), VK_API_VERSION_MINOR(version), kRemedy);
  }
  if (const std::vector<std::string_view> missing = missing_abilities(instance, device); !missing.empty()) {
    fail(std::errc::no_such_device, "vulkan: {} lacks {}, which the kernels need; {}", device.info.name,
         fmt::join(missing, ", "), kRemedy);
  }
}

VkDevice create_device(const Instance& instance, const Candidate& device, bool with_matrices) {
  FeatureChain enabled;
  for (const auto& [name, flag] : enabled.needed()) *flag = VK_TRUE;
  std::vector<const char*> extensions;
  // A device that has this extension must be opened with it. The kernels use nothing that such a device may
  // leave out.
  const char* const portability = "VK_KHR_portability_subset";
  if (has_extension(instance, device.handle, portability)) extensions.push_back(portability);
  VkPhysicalDeviceCooperativeMatrixFeaturesNV matrices{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_COOPERATIVE_MATRIX_FEATURES_NV,
      .cooperativeMatrix = VK_TRUE};
  if (with_matrices) {
    extensions.push_back(VK_NV_COOPERATIVE_MATRIX_EXTENSION_NAME);
    enabled.v12.pNext = &matrices;
    enabled.v12.shaderInt8 = VK_TRUE;
    enabled.v12.vulkanMemoryModel = VK_TRUE;
    // With the Vulkan memory model on, the atomic additions of every other kernel need this too.
    enabled.v12.vulkanMemoryModelDeviceScope = VK_TRUE;
  }
  const std::vector<float> priorities(device.queues.count, 0.5F);
  std::vector<VkDeviceQueueCreateInfo> queues;
  const auto add_queues = [&](uint32_t family, uint32_t count) {
    queues.push_back({.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                      .queueFamilyIndex = family,
                      .queueCount = count,
                      .pQueuePriorities = priorities.data()});
  };
  add_queues(device.queues.family, device.queues.count);
  if (device.queues.copy_family) add_queues(*device.queues.copy_family, 1);
  const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                .pNext = &enabled.all,
                                .queueCreateInfoCount = static_cast<uint32_t>(queues.size()),
                                .pQueueCreateInfos = queues.data(),
                                .enabledExtensionCount = static_cast<uint32_t>(extensions.size()),
                                .ppEnabledExtensionNames = extensions.data()};
  VkDevice handle = VK_NULL_HANDLE;
  check(instance.vkCreateDevice(device.handle, &info, nullptr, &handle),
        fmt::format("open {}", device.info.name));
  return handle;
}

DeviceHandle open_own(int index, bool validate) {
  auto instance = std::make_unique<Instance>(validate);
  const std::vector<Candidate> candidates = find_candidates(*instance);
  gpu::check_device_index("vulkan", index, candidates.size());
  const Candidate& chosen = candidates[index];
  check_abilities(*instance, chosen);
  const bool with_matrices = offers_matrix_units(*instance, chosen.handle);
  VkDevice handle = create_device(*instance, chosen, with_matrices);
  auto device =
      std::make_shared<VulkanDevice>(std::move(instance), chosen.handle, handle, chosen.queues, chosen.info);
  if (with_matrices) device->allow_matrix_units();
  return device;
}

void check_arguments(const SharedDevice& shared) {
  for (const auto& [handle, name] : {std::pair(shared.instance, "instance"),
                                     {shared.physical_device, "physical device"},
                                     {shared.device, "device"},
                                     {shared.queue, "queue"}}) {
    if (handle == 0) fail("vulkan: the {} is a null handle", name);
  }
  if ((shared.lock_queue == nullptr) != (shared.unlock_queue == nullptr)) {
    fail("vulkan: lock_queue and unlock_queue must be given together");
  }
  if (shared.api_version != 0 && shared.api_version < VK_API_VERSION_1_2) {
    fail(std::errc::no_such_device, "vulkan: the instance was made for Vulkan {}.{}, but 1.2 is needed",
         VK_API_VERSION_MAJOR(shared.api_version), VK_API_VERSION_MINOR(shared.api_version));
  }
  if (shared.enabled_features == nullptr) return;
  FeatureChain enabled;
  enabled.add(shared.enabled_features);
  for (const auto& [name, flag] : enabled.needed()) {
    if (*flag == VK_FALSE)
      fail(std::errc::no_such_device, "vulkan: the device was made without {} enabled", name);
  }
}

}  // namespace

std::vector<DeviceInfo> list_devices() {
  std::vector<DeviceInfo> infos;
  for (Candidate& candidate : find_candidates(Instance())) infos.push_back(std::move(candidate.info));
  return infos;
}

std::vector<gpu::PciAddress> pci_addresses() {
  const Instance instance;
  std::vector<gpu::PciAddress> addresses;
  for (const Candidate& candidate : find_candidates(instance)) {
    gpu::PciAddress& address = addresses.emplace_back();
    if (!has_extension(instance, candidate.handle, VK_EXT_PCI_BUS_INFO_EXTENSION_NAME)) continue;
    VkPhysicalDevicePCIBusInfoPropertiesEXT place{
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PCI_BUS_INFO_PROPERTIES_EXT};
    VkPhysicalDeviceProperties2 properties{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                           .pNext = &place};
    instance.vkGetPhysicalDeviceProperties2(candidate.handle, &properties);
    address = {place.pciDomain, place.pciBus, place.pciDevice};
  }
  return addresses;
}

DeviceHandle open(int index) { return open_own(index, /*validate=*/false); }

DeviceHandle open_validated(int index) { return open_own(index, /*validate=*/true); }

DeviceHandle borrow(const SharedDevice& shared) {
  check_arguments(shared);
  auto instance = std::make_unique<Instance>(to_handle<VkInstance>(shared.instance),
                                             to_handle<PFN_vkGetInstanceProcAddr>(shared.loader));
  const std::vector<Candidate> candidates = find_candidates(*instance);
  const auto chosen =
      std::ranges::find(candidates, to_handle<VkPhysicalDevice>(shared.physical_device), &Candidate::handle);
  if (chosen == candidates.end())
    fail("vulkan: the instance has no such physical device with a compute queue");
  check_abilities(*instance, *chosen);
  const std::vector<VkQueueFamilyProperties> families = queue_families(*instance, chosen->handle);
  if (shared.queue_family >= families.size() ||
      (families[shared.queue_family].queueFlags & VK_QUEUE_COMPUTE_BIT) == 0) {
    fail("vulkan: {} has no compute queues in family {}", chosen->info.name, shared.queue_family);
  }
  auto device =
      std::make_shared<VulkanDevice>(std::move(instance), chosen->handle, to_handle<VkDevice>(shared.device),
                                     QueueChoice{shared.queue_family, 0}, chosen->info);
  device->borrow_queue(shared);
  return device;
}

SharedDevice share(gpu::Device& device) { return static_cast<VulkanDevice&>(device).share(); }

Traffic traffic(const gpu::Device& device) { return static_cast<const VulkanDevice&>(device).traffic(); }

int driver_index(const gpu::Device& device) {
  const auto& own = static_cast<const VulkanDevice&>(device);
  const std::vector<VkPhysicalDevice> handles = physical_devices(own.instance());
  return static_cast<int>(std::ranges::find(handles, own.physical_device()) - handles.begin());
}

}  // namespace lockstep::vulkan
