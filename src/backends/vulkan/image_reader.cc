// An image that can be sampled takes one dispatch a component. Any other is copied: straight into the picture
// if its samples need neither moving nor checking, and else into a buffer that is then repacked.
#include "backends/vulkan/image_reader.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "backends/vulkan/image_loans.h"
#include "core/out_of_range.h"
#include "kernels/sample_image.h"

namespace lockstep::vulkan {

ImageReader::ImageReader(VulkanDevice& device)
    : device_(device),
      api_(device.api()),
      commands_(device, device.queue_family()),
      strays_(device.allocate_mailbox(kMaxFrames * sizeof(uint32_t))) {
  const VkDescriptorPoolSize size{VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, kMaxPlanes};
  const VkDescriptorPoolCreateInfo pool{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                        .maxSets = kMaxPlanes,
                                        .poolSizeCount = 1,
                                        .pPoolSizes = &size};
  descriptors_ = {api_, api_.vkCreateDescriptorPool, api_.vkDestroyDescriptorPool, pool, "make descriptors"};
  const std::vector layouts(kMaxPlanes, device.image_set_layout());
  const VkDescriptorSetAllocateInfo sets{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                         .descriptorPool = descriptors_.get(),
                                         .descriptorSetCount = kMaxPlanes,
                                         .pSetLayouts = layouts.data()};
  check(api_.vkAllocateDescriptorSets(api_.handle, &sets, sets_.data()), "make descriptors");
  std::memset(strays_->data(), 0, kMaxFrames * sizeof(uint32_t));
}

// Bits below a sample are padding, which may hold anything. Bits above it betray a wrong shift or depth.
gpu::SampleBits ImageReader::bits_of(const ForeignFrame& frame, int index) const {
  const uint32_t word = (1U << 8 * frame.format.sample_bytes()) - 1;
  const uint32_t below = (1U << frame.shift) - 1;
  const uint32_t above = word & ~((1U << (frame.shift + frame.format.depth)) - 1);
  return {static_cast<int>(frame.shift), frame.shift_is_guessed ? above | below : above,
          address_of(*strays_) + index * sizeof(uint32_t)};
}

uint64_t ImageReader::submit(std::span<const ForeignFrame> frames, std::span<const Picture> pictures,
                             int planes) {
  release();
  pictures_.assign(pictures.begin(), pictures.end());
  ImageLoans loans(device_, frames);
  std::vector<Read> reads;
  for (int i = 0; i < std::ssize(frames); ++i) {
    for (const ImagePlane& plane : planes_of(frames[i], planes)) {
      reads.push_back({plane, &pictures_[i], bits_of(frames[i], i)});
      loans.use(*plane.image);
    }
  }

  commands_.begin();
  loans.take(commands_);
  std::vector<gpu::Dispatch> repacks;
  for (size_t i = 0; i < reads.size(); ++i) {
    if (can_sample(*reads[i].from.image)) {
      sample(reads[i], sets_.at(i));
    } else {
      copy(reads[i], staging_.at(i), repacks);
    }
  }
  if (!repacks.empty()) commands_.barrier(kTransfer, kCompute);
  commands_.dispatch(repacks);
  loans.give_back(commands_);
  if (std::ranges::any_of(reads, [](const Read& read) { return read.bits.stray_bits != 0; })) {
    commands_.barrier(kCompute, kHost);
  }
  return device_.submit_import(commands_.end(), loans.waits(), loans.signals());
}

// Views are not kept, since the client may destroy an image and get its handle again for another.
void ImageReader::sample(const Read& read, VkDescriptorSet set) {
  const ImagePlane& plane = read.from;
  const VkImageViewUsageCreateInfo usage{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_USAGE_CREATE_INFO,
                                         .usage = VK_IMAGE_USAGE_SAMPLED_BIT};
  const VkImageViewCreateInfo view{
      .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
      .pNext = &usage,
      .image = to_handle<VkImage>(plane.image->image),
      .viewType = VK_IMAGE_VIEW_TYPE_2D,
      .format = plane.view_format,
      .subresourceRange = {.aspectMask = plane.aspect, .levelCount = 1, .layerCount = 1}};
  views_.emplace_back(api_, api_.vkCreateImageView, api_.vkDestroyImageView, view, "make a view of an image");
  const VkDescriptorImageInfo image{.imageView = views_.back().get(),
                                    .imageLayout = reading_layout(*plane.image)};
  const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                   .dstSet = set,
                                   .descriptorCount = 1,
                                   .descriptorType = VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE,
                                   .pImageInfo = &image};
  api_.vkUpdateDescriptorSets(api_.handle, 1, &write, 0, nullptr);
  api_.vkCmdBindDescriptorSets(commands_.handle(), VK_PIPELINE_BIND_POINT_COMPUTE, device_.pipeline_layout(),
                               0, 1, &set, 0, nullptr);

  const Format& format = read.to->format();
  const gpu::Kernel& kernel = device_.load(kernels::sample_image::kSet, gpu::repack_variant(format));
  for (int channel = 0; channel < plane.components; ++channel) {
    const int component = plane.first_component + channel;
    const kernels::sample_image::Params params{
        std::bit_cast<kernels::sample_image::Words>(gpu::repack_words(read.bits, *read.to, component)),
        plane.x, plane.y, channel};
    gpu::Dispatch dispatch{0, &kernel, gpu::repack_groups(format, component), {}};
    std::memcpy(dispatch.params.data(), &params, sizeof params);
    commands_.dispatch({&dispatch, 1});
  }
}

void ImageReader::copy(const Read& read, Staging& staging, std::vector<gpu::Dispatch>& repacks) {
  const ImagePlane& plane = read.from;
  const Format& format = read.to->format();
  const Plane& target = read.to->plane(plane.first_component);
  const auto width = static_cast<uint32_t>(format.plane_width(plane.first_component));
  const auto height = static_cast<uint32_t>(format.plane_height(plane.first_component));
  VkBufferImageCopy region{.bufferRowLength = static_cast<uint32_t>(target.pitch / format.sample_bytes()),
                           .imageSubresource = {.aspectMask = plane.aspect, .layerCount = 1},
                           .imageOffset = {plane.x, plane.y, 0},
                           .imageExtent = {width, height, 1}};
  const auto* buffer = static_cast<const gpu::Buffer*>(read.to->block());

  if (plane.components == 1 && !has_spare_bits(format)) {
    region.bufferOffset = target.data - buffer->data();
  } else {
    const int pitch = static_cast<int>(target.pitch) * plane.components;
    if (const size_t bytes = size_t{height} * pitch; bytes > staging.bytes) {
      staging = {device_.allocate(bytes, gpu::Memory::kDevice), bytes};
    }
    buffer = staging.buffer.get();
    const gpu::Repacker repacker(device_, format);
    for (int channel = 0; channel < plane.components; ++channel) {
      const gpu::Component from{buffer->address() + channel * format.sample_bytes(), pitch, plane.components};
      repacks.push_back(repacker.dispatch(from, read.bits, *read.to, plane.first_component + channel));
    }
  }
  api_.vkCmdCopyImageToBuffer(commands_.handle(), to_handle<VkImage>(plane.image->image),
                              reading_layout(*plane.image), handle_of(*buffer), 1, &region);
}

bool ImageReader::met_stray_bits(int frame) const {
  return reinterpret_cast<const uint32_t*>(strays_->data())[frame] != 0;
}

void ImageReader::release() {
  views_.clear();
  pictures_.clear();
}

}  // namespace lockstep::vulkan
