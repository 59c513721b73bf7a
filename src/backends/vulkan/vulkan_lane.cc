// A lane records each submission anew, since the pictures' addresses change, and waits on a fence.
#include "backends/vulkan/vulkan_commands.h"

namespace lockstep::vulkan {
namespace {

class VulkanLane final : public gpu::Lane {
 public:
  VulkanLane(std::shared_ptr<VulkanDevice> device, unsigned number)
      : device_(std::move(device)),
        api_(device_->api()),
        number_(number),
        uploads_(*device_, device_->copy_family()),
        work_(*device_, device_->queue_family()) {
    const VkFenceCreateInfo fence{.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    done_ = {api_, api_.vkCreateFence, api_.vkDestroyFence, fence, "make a fence"};
  }

  ~VulkanLane() override {
    // A submission may have failed half way, after its uploads were sent.
    device_->wait_for_copies();
    if (pending_) api_.vkWaitForFences(api_.handle, 1, &done_.get(), VK_TRUE, UINT64_MAX);
  }

  VulkanLane(const VulkanLane&) = delete;
  VulkanLane& operator=(const VulkanLane&) = delete;

  void submit(const gpu::Submission& submission) override {
    flush_host_caches(submission);
    if (!submission.uploads.empty()) {
      uploads_.begin();
      uploads_.copy(submission.uploads);
      device_->submit_copies(uploads_.end());
    }
    work_.begin();
    if (const gpu::Span& clear = submission.clear; clear.bytes > 0) {
      api_.vkCmdFillBuffer(work_.handle(), handle_of(*clear.buffer), clear.offset, clear.bytes, 0);
      work_.barrier(kTransfer, kTransferOrCompute);
    }
    work_.dispatch(submission.dispatches);
    work_.barrier(kCompute, kTransfer);
    work_.copy(submission.downloads);
    work_.barrier(kTransfer, kHost);
    device_->submit_work(number_, work_.end(), done_.get());
    pending_ = true;
  }

  void wait() override {
    if (!pending_) return;
    check(api_.vkWaitForFences(api_.handle, 1, &done_.get(), VK_TRUE, UINT64_MAX), "finish its work");
    pending_ = false;
    check(api_.vkResetFences(api_.handle, 1, &done_.get()), "reset a fence");
    if (downloaded_.empty()) return;
    check(api_.vkInvalidateMappedMemoryRanges(api_.handle, static_cast<uint32_t>(downloaded_.size()),
                                              downloaded_.data()),
          "invalidate the host's cache");
  }

 private:
  // The places of downloads are flushed too, or what the host wrote there could later overwrite them.
  void flush_host_caches(const gpu::Submission& submission) {
    downloaded_.clear();
    for (const gpu::Copy& copy : submission.downloads) {
      if (const auto range = incoherent_range({copy.to, copy.to_offset, copy.from.bytes}))
        downloaded_.push_back(*range);
    }
    std::vector<VkMappedMemoryRange> ranges = downloaded_;
    for (const gpu::Copy& copy : submission.uploads) {
      if (const auto range = incoherent_range(copy.from)) ranges.push_back(*range);
    }
    if (ranges.empty()) return;
    check(api_.vkFlushMappedMemoryRanges(api_.handle, static_cast<uint32_t>(ranges.size()), ranges.data()),
          "flush the host's cache");
  }

  std::shared_ptr<VulkanDevice> device_;
  const DeviceApi& api_;
  unsigned number_;
  Commands uploads_;
  Commands work_;
  Owned<VkFence> done_;
  // These ranges are stale in the host's cache once the work is done.
  std::vector<VkMappedMemoryRange> downloaded_;
  bool pending_ = false;
};

}  // namespace

std::unique_ptr<gpu::Lane> VulkanDevice::make_lane() {
  return std::make_unique<VulkanLane>(self(), lanes_made_++);
}

}  // namespace lockstep::vulkan
