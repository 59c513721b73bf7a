// A frame in a program's own images, with a timeline semaphore that every use waits for and moves on.
#pragma once

#include <utility>
#include <vector>

#include "lockstep/picture.h"
#include "vulkan/client_device.h"

namespace lockstep::test {

// How a decoder stores a frame.
struct Storage {
  // There is one format for each image.
  std::vector<VkFormat> formats;
  // `planes` is 2 if U and V are interleaved.
  int planes = 3;
  int shift = 0;
  VkImageUsageFlags usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT;
  VkImageTiling tiling = VK_IMAGE_TILING_OPTIMAL;
  // The images are in `layout` between uses.
  VkImageLayout layout = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
};

class ClientFrame {
 public:
  static bool is_supported(const ClientDevice& device, const Storage& storage);

  ClientFrame(ClientDevice& device, Storage storage, const Format& format);
  ~ClientFrame();
  ClientFrame(const ClientFrame&) = delete;
  ClientFrame& operator=(const ClientFrame&) = delete;

  // Queues a copy, and does not wait.
  void write(const Picture& picture);

  // Later uses wait until deliver() has written the picture from the host, as if another queue did. The
  // images must be linear and in the GENERAL layout.
  void promise();
  void deliver(const Picture& picture);

  // Describes the frame for a reader that signals the semaphore. Call was_read() once the reader has accepted
  // it.
  VmafVulkanFrame describe() const;
  void was_read() { ++value_; }

 private:
  struct Image {
    VkImage handle = VK_NULL_HANDLE;
    VkDeviceMemory memory = VK_NULL_HANDLE;
  };

  const Image& image_of(int plane) const { return images_.at(images_.size() > 1 ? plane : 0); }
  VkImageAspectFlags aspect_of(int plane) const;
  VkExtent3D extent_of(int plane) const;
  size_t row_bytes(int plane) const;
  void pack(const Picture& picture, int plane, std::byte* to, size_t pitch) const;
  void change_layout(VkCommandBuffer commands, VkImageLayout from, VkImageLayout to) const;
  void wait_for(uint64_t value) const;

  ClientDevice& device_;
  Storage storage_;
  Format format_;
  std::vector<Image> images_;
  std::vector<std::pair<VkBuffer, VkDeviceMemory>> staging_;
  VkSemaphore semaphore_ = VK_NULL_HANDLE;
  uint64_t value_ = 0;
  uint64_t promised_ = 0;
};

}  // namespace lockstep::test
