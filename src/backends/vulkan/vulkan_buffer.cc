// Buffers, each with an allocation of its own: pools recycle them, so there are few.
#include <algorithm>
#include <array>

#include "backends/vulkan/vulkan_device.h"
#include "core/arithmetic.h"
#include "core/fail.h"

namespace lockstep::vulkan {
namespace {

// Lists the memory properties to look for, best first. The host reads uncached memory many times slower,
// which costs more than flushing. But only copies are flushed, so what kernels write for the host must be
// coherent.
std::vector<VkMemoryPropertyFlags> wanted_properties(gpu::Memory memory, bool for_kernels) {
  constexpr VkMemoryPropertyFlags kCached =
      VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_CACHED_BIT;
  constexpr VkMemoryPropertyFlags kCoherent =
      VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  if (memory == gpu::Memory::kDevice) return {VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, 0};
  if (for_kernels) return {kCached | kCoherent, kCoherent};
  return {kCached | kCoherent, kCached, kCoherent};
}

// Types are listed best first, so the first that fits is taken.
uint32_t memory_type(const VkPhysicalDeviceMemoryProperties& types, uint32_t allowed,
                     const std::vector<VkMemoryPropertyFlags>& wanted) {
  for (const VkMemoryPropertyFlags flags : wanted) {
    for (uint32_t type = 0; type < types.memoryTypeCount; ++type) {
      if ((allowed >> type & 1) != 0 && (types.memoryTypes[type].propertyFlags & flags) == flags) return type;
    }
  }
  fail(std::errc::not_enough_memory, "vulkan: the device has no memory of the kind needed");
}

class VulkanBuffer final : public gpu::Buffer {
 public:
  VulkanBuffer(std::shared_ptr<VulkanDevice> device, size_t bytes, gpu::Memory memory, bool for_kernels)
      : device_(std::move(device)), on_host_(memory == gpu::Memory::kPinned) {
    const DeviceApi& api = device_->api();
    const std::string action = fmt::format("allocate {} bytes", bytes);
    VkBufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                            .size = bytes,
                            .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    if (for_kernels)
      info.usage |= VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
    const std::array families{device_->queue_family(), device_->copy_family()};
    if (families[0] != families[1]) {
      info.sharingMode = VK_SHARING_MODE_CONCURRENT;
      info.queueFamilyIndexCount = families.size();
      info.pQueueFamilyIndices = families.data();
    }
    buffer_ = {api, api.vkCreateBuffer, api.vkDestroyBuffer, info, action};

    VkMemoryRequirements needs;
    api.vkGetBufferMemoryRequirements(api.handle, handle(), &needs);
    const VkPhysicalDeviceMemoryProperties& types = device_->memory_types();
    const uint32_t type = memory_type(types, needs.memoryTypeBits, wanted_properties(memory, for_kernels));
    incoherent_ =
        on_host_ && (types.memoryTypes[type].propertyFlags & VK_MEMORY_PROPERTY_HOST_COHERENT_BIT) == 0;
    allocated_bytes_ = needs.size;
    const VkMemoryAllocateFlagsInfo addressable{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                                .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    const VkMemoryAllocateInfo allocation{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                          .pNext = for_kernels ? &addressable : nullptr,
                                          .allocationSize = needs.size,
                                          .memoryTypeIndex = type};
    memory_ = {api, api.vkAllocateMemory, api.vkFreeMemory, allocation, action};
    check(api.vkBindBufferMemory(api.handle, handle(), memory_.get(), 0), action);

    if (for_kernels) {
      const VkBufferDeviceAddressInfo address{.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO,
                                              .buffer = handle()};
      device_address_ = api.vkGetBufferDeviceAddress(api.handle, &address);
      data_ = reinterpret_cast<void*>(device_address_);
    }
    if (on_host_) check(api.vkMapMemory(api.handle, memory_.get(), 0, VK_WHOLE_SIZE, 0, &data_), action);
  }

  std::byte* data() const override { return static_cast<std::byte*>(data_); }
  bool on_host() const override { return on_host_; }
  gpu::Device& device() const override { return *device_; }
  VkBuffer handle() const { return buffer_.get(); }
  Address device_address() const { return device_address_; }

  // A range must start at a multiple of nonCoherentAtomSize, and end at one or at the end of the allocation.
  std::optional<VkMappedMemoryRange> incoherent_range(VkDeviceSize offset, VkDeviceSize bytes) const {
    if (!incoherent_ || bytes == 0) return std::nullopt;
    const VkDeviceSize atom = device_->limits().nonCoherentAtomSize;
    const VkDeviceSize begin = offset / atom * atom;
    const VkDeviceSize end = std::min(round_up(offset + bytes, atom), allocated_bytes_);
    return VkMappedMemoryRange{.sType = VK_STRUCTURE_TYPE_MAPPED_MEMORY_RANGE,
                               .memory = memory_.get(),
                               .offset = begin,
                               .size = end - begin};
  }

 private:
  std::shared_ptr<VulkanDevice> device_;
  bool on_host_;
  bool incoherent_ = false;
  VkDeviceSize allocated_bytes_ = 0;
  Owned<VkDeviceMemory> memory_;
  Owned<VkBuffer> buffer_;
  Address device_address_ = 0;
  void* data_ = nullptr;
};

}  // namespace

std::unique_ptr<gpu::Buffer> VulkanDevice::allocate(size_t bytes, gpu::Memory memory) {
  return std::make_unique<VulkanBuffer>(self(), std::max(bytes, size_t{1}), memory,
                                        memory == gpu::Memory::kDevice);
}

std::unique_ptr<gpu::Buffer> VulkanDevice::allocate_mailbox(size_t bytes) {
  return std::make_unique<VulkanBuffer>(self(), bytes, gpu::Memory::kPinned, /*for_kernels=*/true);
}

VkBuffer handle_of(const gpu::Buffer& buffer) { return static_cast<const VulkanBuffer&>(buffer).handle(); }

std::optional<VkMappedMemoryRange> incoherent_range(const gpu::Span& span) {
  return static_cast<const VulkanBuffer&>(*span.buffer).incoherent_range(span.offset, span.bytes);
}

Address address_of(const gpu::Buffer& buffer) {
  return static_cast<const VulkanBuffer&>(buffer).device_address();
}

}  // namespace lockstep::vulkan
