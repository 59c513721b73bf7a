#include "backends/vulkan/vulkan_commands.h"

#include "core/fail.h"

namespace lockstep::vulkan {

Commands::Commands(VulkanDevice& device, uint32_t queue_family) : device_(device), api_(device.api()) {
  const VkCommandPoolCreateInfo pool{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                     .flags = VK_COMMAND_POOL_CREATE_TRANSIENT_BIT,
                                     .queueFamilyIndex = queue_family};
  pool_ = {api_, api_.vkCreateCommandPool, api_.vkDestroyCommandPool, pool, "make a command pool"};
  const VkCommandBufferAllocateInfo buffer{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                           .commandPool = pool_.get(),
                                           .commandBufferCount = 1};
  check(api_.vkAllocateCommandBuffers(api_.handle, &buffer, &buffer_), "make a command buffer");
}

void Commands::begin() {
  check(api_.vkResetCommandPool(api_.handle, pool_.get(), 0), "reset a command pool");
  const VkCommandBufferBeginInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                      .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
  check(api_.vkBeginCommandBuffer(buffer_, &info), "record commands");
}

VkCommandBuffer Commands::end() {
  check(api_.vkEndCommandBuffer(buffer_), "record commands");
  return buffer_;
}

void Commands::copy(std::span<const gpu::Copy> copies) {
  for (const gpu::Copy& copy : copies) {
    if (copy.from.bytes == 0) continue;
    const VkBufferCopy region{copy.from.offset, copy.to_offset, copy.from.bytes};
    api_.vkCmdCopyBuffer(buffer_, handle_of(*copy.from.buffer), handle_of(*copy.to), 1, &region);
    device_.count_traffic(copy);
  }
}

void Commands::barrier(const Access& before, const Access& after) {
  const VkMemoryBarrier memory{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                               .srcAccessMask = before.writes,
                               .dstAccessMask = after.reads | after.writes};
  api_.vkCmdPipelineBarrier(buffer_, before.stage, after.stage, 0, 1, &memory, 0, nullptr, 0, nullptr);
}

void Commands::dispatch(std::span<const gpu::Dispatch> dispatches) {
  const auto& most = device_.limits().maxComputeWorkGroupCount;
  const gpu::Dispatch* previous = nullptr;
  for (const gpu::Dispatch& next : dispatches) {
    const auto x = static_cast<uint32_t>(next.groups.x);
    const auto y = static_cast<uint32_t>(next.groups.y);
    if (x > most[0] || y > most[1])
      fail("vulkan: the frame needs {}x{} groups, more than the device runs", x, y);
    const auto& kernel = static_cast<const VulkanKernel&>(*next.kernel);
    if (previous != nullptr && previous->stage != next.stage) barrier(kCompute, kCompute);
    if (previous == nullptr || previous->kernel != next.kernel) {
      api_.vkCmdBindPipeline(buffer_, VK_PIPELINE_BIND_POINT_COMPUTE, kernel.pipeline.get());
    }
    api_.vkCmdPushConstants(buffer_, device_.pipeline_layout(), VK_SHADER_STAGE_COMPUTE_BIT, 0,
                            kernel.params_bytes, next.params.data());
    api_.vkCmdDispatch(buffer_, x, y, 1);
    previous = &next;
  }
}

}  // namespace lockstep::vulkan
