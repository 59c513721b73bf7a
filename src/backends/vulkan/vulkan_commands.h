// A command buffer that is recorded anew for each submission.
#pragma once

#include <span>

#include "backends/vulkan/vulkan_device.h"

namespace lockstep::vulkan {

struct Access {
  VkPipelineStageFlags stage;
  VkAccessFlags reads;
  VkAccessFlags writes;
};
inline constexpr Access kTransfer{VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_READ_BIT,
                                  VK_ACCESS_TRANSFER_WRITE_BIT};
inline constexpr Access kCompute{VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_ACCESS_SHADER_READ_BIT,
                                 VK_ACCESS_SHADER_WRITE_BIT};
inline constexpr Access kHost{VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT, 0};
inline constexpr Access kTransferOrCompute{kTransfer.stage | kCompute.stage, kTransfer.reads | kCompute.reads,
                                           kTransfer.writes | kCompute.writes};
inline constexpr Access kAnything{VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_ACCESS_MEMORY_READ_BIT,
                                  VK_ACCESS_MEMORY_WRITE_BIT};

class Commands {
 public:
  Commands(VulkanDevice& device, uint32_t queue_family);

  VkCommandBuffer handle() const { return buffer_; }

  // What was recorded before must have ended.
  void begin();
  VkCommandBuffer end();

  void copy(std::span<const gpu::Copy> copies);
  void barrier(const Access& before, const Access& after);
  void dispatch(std::span<const gpu::Dispatch> dispatches);

 private:
  VulkanDevice& device_;
  const DeviceApi& api_;
  Owned<VkCommandPool> pool_;
  VkCommandBuffer buffer_ = VK_NULL_HANDLE;
};

}  // namespace lockstep::vulkan
