// A lane records each submission anew, since the pictures' addresses change, and waits on a fence.
#include <array>
#include <span>

#include "backends/vulkan/vulkan_device.h"
#include "core/fail.h"

namespace lockstep::vulkan {
namespace {

struct Access {
  VkPipelineStageFlags stage;
  VkAccessFlags reads;
  VkAccessFlags writes;
};
constexpr Access kTransfer{VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_READ_BIT,
                           VK_ACCESS_TRANSFER_WRITE_BIT};
constexpr Access kCompute{VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_ACCESS_SHADER_READ_BIT,
                          VK_ACCESS_SHADER_WRITE_BIT};
constexpr Access kHost{VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT, 0};
constexpr Access kTransferOrCompute{kTransfer.stage | kCompute.stage, kTransfer.reads | kCompute.reads,
                                    kTransfer.writes | kCompute.writes};

class VulkanLane final : public gpu::Lane {
 public:
  VulkanLane(std::shared_ptr<VulkanDevice> device, unsigned number)
      : device_(std::move(device)), api_(device_->api()), number_(number) {
    const VkCommandPoolCreateInfo pool{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                       .flags = VK_COMMAND_POOL_CREATE_TRANSIENT_BIT,
                                       .queueFamilyIndex = device_->queue_family()};
    pool_ = {api_, api_.vkCreateCommandPool, api_.vkDestroyCommandPool, pool, "make a command pool"};
    const VkCommandBufferAllocateInfo buffer{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                             .commandPool = pool_.get(),
                                             .commandBufferCount = 1};
    for (VkCommandBuffer* commands : {&uploads_, &work_}) {
      check(api_.vkAllocateCommandBuffers(api_.handle, &buffer, commands), "make a command buffer");
    }
    const VkFenceCreateInfo fence{.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    done_ = {api_, api_.vkCreateFence, api_.vkDestroyFence, fence, "make a fence"};
  }

  ~VulkanLane() override {
    device_->wait_for_uploads();  // a submission may have failed half way
    if (pending_) api_.vkWaitForFences(api_.handle, 1, &done_.get(), VK_TRUE, UINT64_MAX);
  }

  VulkanLane(const VulkanLane&) = delete;
  VulkanLane& operator=(const VulkanLane&) = delete;

  void submit(const gpu::Submission& submission) override {
    check(api_.vkResetCommandPool(api_.handle, pool_.get(), 0), "reset a command pool");
    if (!submission.uploads.empty()) {
      record(uploads_, [&] { copy(uploads_, submission.uploads); });
      device_->submit_uploads(uploads_);
    }
    record(work_, [&] {
      if (const gpu::Span& clear = submission.clear; clear.bytes > 0) {
        api_.vkCmdFillBuffer(work_, handle_of(*clear.buffer), clear.offset, clear.bytes, 0);
        barrier(kTransfer, kTransferOrCompute);
      }
      dispatch(submission.dispatches);
      barrier(kCompute, kTransfer);
      copy(work_, submission.downloads);
      barrier(kTransfer, kHost);
    });
    device_->submit_work(number_, work_, done_.get());
    pending_ = true;
  }

  void wait() override {
    if (!pending_) return;
    check(api_.vkWaitForFences(api_.handle, 1, &done_.get(), VK_TRUE, UINT64_MAX), "finish its work");
    pending_ = false;
    check(api_.vkResetFences(api_.handle, 1, &done_.get()), "reset a fence");
  }

 private:
  template <class Commands>
  void record(VkCommandBuffer buffer, Commands commands) {
    const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                         .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    check(api_.vkBeginCommandBuffer(buffer, &begin), "record commands");
    commands();
    check(api_.vkEndCommandBuffer(buffer), "record commands");
  }

  void copy(VkCommandBuffer buffer, std::span<const gpu::Copy> copies) {
    for (const gpu::Copy& copy : copies) {
      if (copy.from.bytes == 0) continue;
      const VkBufferCopy region{copy.from.offset, copy.to_offset, copy.from.bytes};
      api_.vkCmdCopyBuffer(buffer, handle_of(*copy.from.buffer), handle_of(*copy.to), 1, &region);
    }
  }

  void barrier(const Access& before, const Access& after) {
    const VkMemoryBarrier memory{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                 .srcAccessMask = before.writes,
                                 .dstAccessMask = after.reads | after.writes};
    api_.vkCmdPipelineBarrier(work_, before.stage, after.stage, 0, 1, &memory, 0, nullptr, 0, nullptr);
  }

  void dispatch(std::span<const gpu::Dispatch> dispatches) {
    const auto& most = device_->limits().maxComputeWorkGroupCount;
    const gpu::Dispatch* previous = nullptr;
    for (const gpu::Dispatch& next : dispatches) {
      const auto x = static_cast<uint32_t>(next.groups.x);
      const auto y = static_cast<uint32_t>(next.groups.y);
      if (x > most[0] || y > most[1])
        fail("vulkan: the frame needs {}x{} groups, more than the device runs", x, y);
      const auto& kernel = static_cast<const VulkanKernel&>(*next.kernel);
      if (previous != nullptr && previous->stage != next.stage) barrier(kCompute, kCompute);
      if (previous == nullptr || previous->kernel != next.kernel) {
        api_.vkCmdBindPipeline(work_, VK_PIPELINE_BIND_POINT_COMPUTE, kernel.pipeline.get());
      }
      api_.vkCmdPushConstants(work_, device_->pipeline_layout(), VK_SHADER_STAGE_COMPUTE_BIT, 0,
                              kernel.params_bytes, next.params.data());
      api_.vkCmdDispatch(work_, x, y, 1);
      previous = &next;
    }
  }

  std::shared_ptr<VulkanDevice> device_;
  const DeviceApi& api_;
  unsigned number_;
  Owned<VkCommandPool> pool_;
  VkCommandBuffer uploads_ = VK_NULL_HANDLE;
  VkCommandBuffer work_ = VK_NULL_HANDLE;
  Owned<VkFence> done_;
  bool pending_ = false;
};

}  // namespace

std::unique_ptr<gpu::Lane> VulkanDevice::make_lane() {
  return std::make_unique<VulkanLane>(self(), lanes_made_++);
}

}  // namespace lockstep::vulkan
