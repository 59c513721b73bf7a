// Tests the back end on drivers unlike the installed one. The test borrows a real device through a loader
// that changes what the driver says, and that puts a cache between the host and the memory.
#include <gmock/gmock.h>
#include <vulkan/vulkan_core.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <numeric>
#include <string_view>
#include <vector>

#include "backends/vulkan/vulkan_backend.h"
#include "backends/vulkan/vulkan_device.h"
#include "kernels/repack.h"
#include "lockstep/error.h"
#include "support/devices.h"

namespace lockstep::test {
namespace {

using testing::HasSubstr;

constexpr VkDeviceSize kAtom = 256;

// A HostCache is what the host sees of an allocation. It meets the real memory only when it is flushed or
// invalidated.
struct HostCache {
  std::vector<std::byte> bytes;
  std::vector<std::byte> last_in_step;  // Bytes that differ from these are dirty.
  std::byte* real = nullptr;
};

struct Disguise {
  uint32_t api_version = VK_API_VERSION_1_2;
  bool has_int64 = true;
  bool rounds_to_nearest = true;
  VkDriverId driver = VK_DRIVER_ID_MESA_LLVMPIPE;

  size_t last_shader_bytes = 0;
  uint32_t coherent_type = 0;
  uint32_t cached_type = 0;
  std::map<VkDeviceMemory, HostCache> caches;
};
Disguise disguise;

// This is the driver's own function, which `kStandIn` replaces.
template <auto kStandIn>
decltype(kStandIn) real_function = nullptr;

void disguised_properties(VkPhysicalDevice device, VkPhysicalDeviceProperties* properties) {
  real_function<disguised_properties>(device, properties);
  properties->apiVersion = disguise.api_version;
  properties->limits.nonCoherentAtomSize = kAtom;
}

void disguised_chain(VkPhysicalDevice device, VkPhysicalDeviceProperties2* properties) {
  real_function<disguised_chain>(device, properties);
  for (auto* link = static_cast<VkBaseOutStructure*>(properties->pNext); link != nullptr;
       link = link->pNext) {
    if (link->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES)
      reinterpret_cast<VkPhysicalDeviceDriverProperties*>(link)->driverID = disguise.driver;
    if (link->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FLOAT_CONTROLS_PROPERTIES &&
        !disguise.rounds_to_nearest)
      reinterpret_cast<VkPhysicalDeviceFloatControlsProperties*>(link)->shaderRoundingModeRTEFloat32 =
          VK_FALSE;
  }
}

void disguised_features(VkPhysicalDevice device, VkPhysicalDeviceFeatures2* features) {
  real_function<disguised_features>(device, features);
  if (!disguise.has_int64) features->features.shaderInt64 = VK_FALSE;
}

// As on Meteor Lake, no type is both cached and coherent.
void disguised_memory_types(VkPhysicalDevice device, VkPhysicalDeviceMemoryProperties* memory) {
  real_function<disguised_memory_types>(device, memory);
  for (uint32_t type = memory->memoryTypeCount; type-- > 0;) {
    VkMemoryPropertyFlags& flags = memory->memoryTypes[type].propertyFlags;
    flags &= ~VkMemoryPropertyFlags{VK_MEMORY_PROPERTY_HOST_CACHED_BIT};
    if ((flags & VK_MEMORY_PROPERTY_HOST_COHERENT_BIT) != 0) disguise.coherent_type = type;
  }
  disguise.cached_type = memory->memoryTypeCount++;
  memory->memoryTypes[disguise.cached_type] = {
      VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_CACHED_BIT,
      memory->memoryTypes[disguise.coherent_type].heapIndex};
}

void disguised_requirements(VkDevice device, VkBuffer buffer, VkMemoryRequirements* needs) {
  real_function<disguised_requirements>(device, buffer, needs);
  needs->memoryTypeBits |= 1U << disguise.cached_type;
}

VkResult allocate_with_cache(VkDevice device, const VkMemoryAllocateInfo* info,
                             const VkAllocationCallbacks* callbacks, VkDeviceMemory* memory) {
  const bool cached = info->memoryTypeIndex == disguise.cached_type;
  VkMemoryAllocateInfo real = *info;
  if (cached) real.memoryTypeIndex = disguise.coherent_type;
  const VkResult result = real_function<allocate_with_cache>(device, &real, callbacks, memory);
  disguise.caches.erase(*memory);  // The handle may have been in use before.
  const std::vector<std::byte> zeros(info->allocationSize);
  if (cached) disguise.caches[*memory] = {zeros, zeros};
  return result;
}

VkResult measure_shader(VkDevice device, const VkShaderModuleCreateInfo* info,
                        const VkAllocationCallbacks* callbacks, VkShaderModule* shader) {
  disguise.last_shader_bytes = info->codeSize;
  return real_function<measure_shader>(device, info, callbacks, shader);
}

VkResult map_cache(VkDevice device, VkDeviceMemory memory, VkDeviceSize offset, VkDeviceSize size,
                   VkMemoryMapFlags flags, void** data) {
  const VkResult result = real_function<map_cache>(device, memory, offset, size, flags, data);
  if (const auto cache = disguise.caches.find(memory); cache != disguise.caches.end()) {
    cache->second.real = static_cast<std::byte*>(*data);
    *data = cache->second.bytes.data();
  }
  return result;
}

// Returns the cache of the range's memory, and checks the range against the specification's rules.
HostCache& cache_of(const VkMappedMemoryRange& range) {
  HostCache& cache = disguise.caches.at(range.memory);
  EXPECT_EQ(range.offset % kAtom, 0);
  EXPECT_TRUE(range.size % kAtom == 0 || range.offset + range.size == cache.bytes.size());
  if (range.offset + range.size > cache.bytes.size()) throw std::out_of_range("the range leaves its memory");
  return cache;
}

VkResult flush_cache(VkDevice /*device*/, uint32_t count, const VkMappedMemoryRange* ranges) {
  for (const VkMappedMemoryRange& range : std::span(ranges, count)) {
    HostCache& cache = cache_of(range);
    std::memcpy(cache.real + range.offset, &cache.bytes[range.offset], range.size);
    std::memcpy(&cache.last_in_step[range.offset], &cache.bytes[range.offset], range.size);
  }
  return VK_SUCCESS;
}

VkResult invalidate_cache(VkDevice /*device*/, uint32_t count, const VkMappedMemoryRange* ranges) {
  for (const VkMappedMemoryRange& range : std::span(ranges, count)) {
    HostCache& cache = cache_of(range);
    EXPECT_EQ(std::memcmp(&cache.last_in_step[range.offset], &cache.bytes[range.offset], range.size), 0)
        << "bytes that were written and not flushed are undefined once they are invalidated";
    std::memcpy(&cache.bytes[range.offset], cache.real + range.offset, range.size);
    std::memcpy(&cache.last_in_step[range.offset], cache.real + range.offset, range.size);
  }
  return VK_SUCCESS;
}

template <auto kStandIn>
PFN_vkVoidFunction stand_in_for(PFN_vkVoidFunction real) {
  real_function<kStandIn> = reinterpret_cast<decltype(kStandIn)>(real);
  return reinterpret_cast<PFN_vkVoidFunction>(kStandIn);
}

PFN_vkVoidFunction find_device_function(VkDevice device, const char* text) {
  const PFN_vkVoidFunction real = vkGetDeviceProcAddr(device, text);
  const std::string_view name = text;
  if (name == "vkGetDeviceProcAddr") return stand_in_for<find_device_function>(real);
  if (name == "vkGetBufferMemoryRequirements") return stand_in_for<disguised_requirements>(real);
  if (name == "vkAllocateMemory") return stand_in_for<allocate_with_cache>(real);
  if (name == "vkCreateShaderModule") return stand_in_for<measure_shader>(real);
  if (name == "vkMapMemory") return stand_in_for<map_cache>(real);
  if (name == "vkFlushMappedMemoryRanges") return stand_in_for<flush_cache>(real);
  if (name == "vkInvalidateMappedMemoryRanges") return stand_in_for<invalidate_cache>(real);
  return real;
}

PFN_vkVoidFunction find_instance_function(VkInstance instance, const char* text) {
  const PFN_vkVoidFunction real = vkGetInstanceProcAddr(instance, text);
  const std::string_view name = text;
  if (name == "vkGetDeviceProcAddr") return stand_in_for<find_device_function>(real);
  if (name == "vkGetPhysicalDeviceProperties") return stand_in_for<disguised_properties>(real);
  if (name == "vkGetPhysicalDeviceProperties2") return stand_in_for<disguised_chain>(real);
  if (name == "vkGetPhysicalDeviceFeatures2") return stand_in_for<disguised_features>(real);
  if (name == "vkGetPhysicalDeviceMemoryProperties") return stand_in_for<disguised_memory_types>(real);
  return real;
}

class OtherDriver : public DeviceTest {
 protected:
  OtherDriver() { disguise = {}; }

  DeviceHandle open_disguised() const {
    vulkan::SharedDevice shared = vulkan::share(*device());
    shared.loader = reinterpret_cast<uintptr_t>(find_instance_function);
    return vulkan::borrow(shared);
  }

  void expect_refusal(const std::string& reason) const {
    EXPECT_THAT([&] { open_disguised(); }, testing::ThrowsMessage<Error>(testing::AllOf(
                                               HasSubstr(reason), HasSubstr("update its driver"))));
  }
};
INSTANTIATE_TEST_SUITE_P(On, OtherDriver, testing::Values("vulkan"));

TEST_P(OtherDriver, CopiesPassThroughMemoryThatIsCachedButNotCoherent) {
  constexpr size_t kBytes = 1000;
  const DeviceHandle disguised = open_disguised();
  const auto given = disguised->allocate(kBytes, gpu::Memory::kPinned);
  const auto found = disguised->allocate(kBytes, gpu::Memory::kPinned);
  const auto resident = disguised->allocate(kBytes, gpu::Memory::kDevice);
  ASSERT_EQ(disguise.caches.size(), 2);
  const std::span source(reinterpret_cast<uint8_t*>(given->data()), kBytes);
  const std::span target(reinterpret_cast<uint8_t*>(found->data()), kBytes);

  // The spans lie inside an atom, across several, and up to the end.
  const auto lane = disguised->make_lane();
  for (const auto& [offset, bytes] : {std::pair<size_t, size_t>(4, 8), {252, 520}, {800, 200}, {0, kBytes}}) {
    std::iota(source.begin(), source.end(), static_cast<uint8_t>(bytes));
    std::ranges::fill(target, static_cast<uint8_t>(offset + 1));
    std::vector<uint8_t> expected(target.begin(), target.end());
    std::ranges::copy(source.subspan(offset, bytes), &expected[offset]);
    lane->submit({.uploads = {{{given.get(), offset, bytes}, resident.get()}},
                  .downloads = {{{resident.get(), 0, bytes}, found.get(), offset}}});
    lane->wait();
    EXPECT_TRUE(std::ranges::equal(target, expected)) << bytes << " bytes from " << offset;
  }
}

TEST_P(OtherDriver, WhatKernelsWriteForTheHostStaysCoherent) {
  const DeviceHandle disguised = open_disguised();
  const auto mailbox = static_cast<vulkan::VulkanDevice&>(*disguised).allocate_mailbox(16);
  EXPECT_TRUE(mailbox->on_host());
  EXPECT_TRUE(disguise.caches.empty());
}

TEST_P(OtherDriver, ARefusalNamesAllThatIsMissing) {
  disguise.has_int64 = false;
  disguise.rounds_to_nearest = false;
  expect_refusal("lacks shaderInt64, shaderRoundingModeRTEFloat32, which");
}

TEST_P(OtherDriver, NvidiasGetsShadersWithoutTheRoundingMode) {
  // OpCapability RoundingModeRTE has two words, and its OpExecutionMode four.
  constexpr size_t kDeclarationBytes = 6 * sizeof(uint32_t);
  open_disguised()->load(kernels::repack::kSet, "WIDE=0");
  const size_t whole = disguise.last_shader_bytes;
  disguise.driver = VK_DRIVER_ID_NVIDIA_PROPRIETARY;
  open_disguised()->load(kernels::repack::kSet, "WIDE=0");
  EXPECT_EQ(disguise.last_shader_bytes, whole - kDeclarationBytes);
}

TEST_P(OtherDriver, ARefusalNamesBothVersions) {
  disguise.api_version = VK_API_VERSION_1_1;
  expect_refusal("has Vulkan 1.1, but 1.2 is needed");
}

}  // namespace
}  // namespace lockstep::test
