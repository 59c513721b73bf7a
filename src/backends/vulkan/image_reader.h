// One submission that reads a client's images into pictures, and all that it holds until it has ended.
#pragma once

#include <array>
#include <memory>
#include <span>
#include <vector>

#include "backends/vulkan/image_planes.h"
#include "backends/vulkan/vulkan_commands.h"
#include "gpu/repack.h"

namespace lockstep::vulkan {

class ImageReader {
 public:
  explicit ImageReader(VulkanDevice& device);

  // The previous submission must have ended. Returns the value that the upload timeline reaches when this
  // submission ends.
  uint64_t submit(std::span<const ForeignFrame> frames, std::span<const Picture> pictures, int planes);

  // Call these two only after the submission has ended.
  bool met_stray_bits(int frame) const;
  void release();

 private:
  static constexpr int kMaxFrames = 2;
  static constexpr int kMaxPlanes = 3 * kMaxFrames;

  struct Read {
    ImagePlane from;
    const Picture* to;
    gpu::SampleBits bits;
  };

  struct Staging {
    std::unique_ptr<gpu::Buffer> buffer;
    size_t bytes = 0;
  };

  gpu::SampleBits bits_of(const ForeignFrame& frame, int index) const;
  void sample(const Read& read, VkDescriptorSet set);
  void copy(const Read& read, Staging& staging, std::vector<gpu::Dispatch>& repacks);

  VulkanDevice& device_;
  const DeviceApi& api_;
  Commands commands_;
  Owned<VkDescriptorPool> descriptors_;
  std::array<VkDescriptorSet, kMaxPlanes> sets_{};
  std::array<Staging, kMaxPlanes> staging_;
  // Holds a flag word for each frame.
  std::unique_ptr<gpu::Buffer> strays_;
  std::vector<Owned<VkImageView>> views_;
  std::vector<Picture> pictures_;
};

}  // namespace lockstep::vulkan
