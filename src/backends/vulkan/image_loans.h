// Borrowing a client's images for one submission: their semaphores, owners and layouts.
#pragma once

#include <span>
#include <vector>

#include "backends/vulkan/vulkan_commands.h"
#include "backends/vulkan/vulkan_import.h"

namespace lockstep::vulkan {

// Returns the layout that the image has between take() and give_back().
VkImageLayout reading_layout(const ForeignImage& image);

class ImageLoans {
 public:
  // Images and semaphores may come more than once. Throws if their descriptions conflict.
  ImageLoans(const VulkanDevice& device, std::span<const ForeignFrame> frames);

  // Declares that the image will be read. For other images, only the semaphores are handled.
  void use(const ForeignImage& image);

  void take(Commands& commands) const;
  void give_back(Commands& commands) const;

  const TimelinePoints& waits() const { return waits_; }
  const TimelinePoints& signals() const { return signals_; }

 private:
  enum class Way { kTake, kGiveBack };

  void change_owners(Commands& commands, Way way) const;
  void change_layouts(Commands& commands, Way way) const;
  void record(Commands& commands, std::span<const VkImageMemoryBarrier> barriers) const;

  const VulkanDevice& device_;
  std::vector<const ForeignImage*> used_;
  TimelinePoints waits_;
  TimelinePoints signals_;
};

}  // namespace lockstep::vulkan
