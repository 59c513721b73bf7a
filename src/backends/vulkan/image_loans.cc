#include "backends/vulkan/image_loans.h"

#include <algorithm>

#include "backends/vulkan/image_planes.h"
#include "core/fail.h"

namespace lockstep::vulkan {
namespace {

// Returns a barrier that changes nothing yet. The colour aspect covers all planes.
VkImageMemoryBarrier barrier_for(const ForeignImage& image) {
  const auto layout = static_cast<VkImageLayout>(image.layout);
  return {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
          .srcAccessMask = kAnything.writes,
          .dstAccessMask = kAnything.reads | kAnything.writes,
          .oldLayout = layout,
          .newLayout = layout,
          .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
          .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
          .image = to_handle<VkImage>(image.image),
          .subresourceRange = {.aspectMask = VK_IMAGE_ASPECT_COLOR_BIT, .levelCount = 1, .layerCount = 1}};
}

}  // namespace

VkImageLayout reading_layout(const ForeignImage& image) {
  if (image.layout == VK_IMAGE_LAYOUT_GENERAL) return VK_IMAGE_LAYOUT_GENERAL;
  return can_sample(image) ? VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL : VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
}

ImageLoans::ImageLoans(const VulkanDevice& device, std::span<const ForeignFrame> frames) : device_(device) {
  for (const ForeignFrame& frame : frames) {
    for (const ForeignImage& image : std::span(frame.images).first(frame.image_count)) {
      if (image.semaphore != 0) waits_.add(to_handle<VkSemaphore>(image.semaphore), image.wait_value);
      if (image.signal_value != 0) signals_.add(to_handle<VkSemaphore>(image.semaphore), image.signal_value);
    }
  }
  for (size_t i = 0; i < signals_.values.size(); ++i) {
    const auto wait = std::ranges::find(waits_.semaphores, signals_.semaphores[i]);
    const uint64_t awaited = waits_.values[wait - waits_.semaphores.begin()];
    if (signals_.values[i] <= awaited) {
      fail("vulkan: one image is to signal {} on a semaphore at which another waits for {}",
           signals_.values[i], awaited);
    }
  }
}

void ImageLoans::use(const ForeignImage& image) {
  const auto found = std::ranges::find(used_, image.image, &ForeignImage::image);
  if (found == used_.end()) return used_.push_back(&image);
  const ForeignImage& earlier = **found;
  if (earlier.layout != image.layout || earlier.queue_family != image.queue_family ||
      reading_layout(earlier) != reading_layout(image)) {
    fail("vulkan: one image is given twice, with different layouts, owners or usages");
  }
}

void ImageLoans::take(Commands& commands) const {
  // Without a semaphore, the image may have been written by earlier commands on this queue.
  if (std::ranges::count(used_, 0U, &ForeignImage::semaphore) > 0)
    commands.barrier(kAnything, kTransferOrCompute);
  change_owners(commands, Way::kTake);
  change_layouts(commands, Way::kTake);
}

void ImageLoans::give_back(Commands& commands) const {
  change_layouts(commands, Way::kGiveBack);
  change_owners(commands, Way::kGiveBack);
}

// Ownership changes in barriers of its own, apart from the layouts, because the client records the other half
// of each transfer and that half must name the same layouts.
void ImageLoans::change_owners(Commands& commands, Way way) const {
  std::vector<VkImageMemoryBarrier> barriers;
  for (const ForeignImage* image : used_) {
    if (image->queue_family == VK_QUEUE_FAMILY_IGNORED || image->queue_family == device_.queue_family())
      continue;
    VkImageMemoryBarrier& barrier = barriers.emplace_back(barrier_for(*image));
    barrier.srcQueueFamilyIndex = image->queue_family;
    barrier.dstQueueFamilyIndex = device_.queue_family();
    if (way == Way::kGiveBack) std::swap(barrier.srcQueueFamilyIndex, barrier.dstQueueFamilyIndex);
  }
  record(commands, barriers);
}

void ImageLoans::change_layouts(Commands& commands, Way way) const {
  std::vector<VkImageMemoryBarrier> barriers;
  for (const ForeignImage* image : used_) {
    VkImageMemoryBarrier barrier = barrier_for(*image);
    (way == Way::kTake ? barrier.newLayout : barrier.oldLayout) = reading_layout(*image);
    if (barrier.oldLayout != barrier.newLayout) barriers.push_back(barrier);
  }
  record(commands, barriers);
}

void ImageLoans::record(Commands& commands, std::span<const VkImageMemoryBarrier> barriers) const {
  if (barriers.empty()) return;
  device_.api().vkCmdPipelineBarrier(commands.handle(), kAnything.stage, kAnything.stage, 0, 0, nullptr, 0,
                                     nullptr, barriers.size(), barriers.data());
}

}  // namespace lockstep::vulkan
