// Buffers, each with an allocation of its own: pools recycle them, so there are few.
#include <algorithm>

#include "backends/vulkan/vulkan_device.h"
#include "core/fail.h"

namespace lockstep::vulkan {
namespace {

// Types are listed best first, so the first that fits is taken.
uint32_t memory_type(const VkPhysicalDeviceMemoryProperties& types, uint32_t allowed, gpu::Memory memory) {
  constexpr VkMemoryPropertyFlags kMapped =
      VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  const bool pinned = memory == gpu::Memory::kPinned;
  const VkMemoryPropertyFlags needed = pinned ? kMapped : 0;
  const VkMemoryPropertyFlags liked =
      pinned ? VK_MEMORY_PROPERTY_HOST_CACHED_BIT : VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
  for (const VkMemoryPropertyFlags flags : {needed | liked, needed}) {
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
    buffer_ = {api, api.vkCreateBuffer, api.vkDestroyBuffer, info, action};

    VkMemoryRequirements needs;
    api.vkGetBufferMemoryRequirements(api.handle, handle(), &needs);
    const VkMemoryAllocateFlagsInfo addressable{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                                .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    const VkMemoryAllocateInfo allocation{
        .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
        .pNext = for_kernels ? &addressable : nullptr,
        .allocationSize = needs.size,
        .memoryTypeIndex = memory_type(device_->memory_types(), needs.memoryTypeBits, memory)};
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

 private:
  std::shared_ptr<VulkanDevice> device_;
  bool on_host_;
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
  return std::make_unique<VulkanBuffer>(self(), bytes, gpu::Memory::kPinned, true);
}

VkBuffer handle_of(const gpu::Buffer& buffer) { return static_cast<const VulkanBuffer&>(buffer).handle(); }

Address address_of(const gpu::Buffer& buffer) {
  return static_cast<const VulkanBuffer&>(buffer).device_address();
}

}  // namespace lockstep::vulkan
