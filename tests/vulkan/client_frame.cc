#include "vulkan/client_frame.h"

#include <algorithm>
#include <array>
#include <cstring>

namespace lockstep::test {
namespace {

constexpr VkImageCreateFlags kCreateFlags = VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT;

VkImageUsageFlags usage_of(const Storage& storage) { return storage.usage | VK_IMAGE_USAGE_TRANSFER_DST_BIT; }

std::byte* map(VkDevice device, VkDeviceMemory memory) {
  void* data = nullptr;
  expect_success(vkMapMemory(device, memory, 0, VK_WHOLE_SIZE, 0, &data));
  return static_cast<std::byte*>(data);
}

}  // namespace

bool ClientFrame::is_supported(const ClientDevice& device, const Storage& storage) {
  return std::ranges::all_of(storage.formats, [&](VkFormat format) {
    VkImageFormatProperties properties;
    return vkGetPhysicalDeviceImageFormatProperties(device.physical(), format, VK_IMAGE_TYPE_2D,
                                                    storage.tiling, usage_of(storage), kCreateFlags,
                                                    &properties) == VK_SUCCESS;
  });
}

ClientFrame::ClientFrame(ClientDevice& device, Storage storage, const Format& format)
    : device_(device), storage_(std::move(storage)), format_(format) {
  for (const VkFormat image_format : storage_.formats) {
    const VkImageCreateInfo info{.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                 .flags = kCreateFlags,
                                 .imageType = VK_IMAGE_TYPE_2D,
                                 .format = image_format,
                                 .extent = extent_of(static_cast<int>(images_.size())),
                                 .mipLevels = 1,
                                 .arrayLayers = 1,
                                 .samples = VK_SAMPLE_COUNT_1_BIT,
                                 .tiling = storage_.tiling,
                                 .usage = usage_of(storage_)};
    Image& image = images_.emplace_back();
    expect_success(vkCreateImage(device.handle(), &info, nullptr, &image.handle));
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(device.handle(), image.handle, &needs);
    image.memory = device.allocate(needs, storage_.tiling == VK_IMAGE_TILING_LINEAR);
    expect_success(vkBindImageMemory(device.handle(), image.handle, image.memory, 0));
  }
  const VkSemaphoreTypeCreateInfo type{VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO, nullptr,
                                       VK_SEMAPHORE_TYPE_TIMELINE};
  const VkSemaphoreCreateInfo semaphore{VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, &type};
  expect_success(vkCreateSemaphore(device.handle(), &semaphore, nullptr, &semaphore_));
  VkCommandBuffer commands = device.begin();
  change_layout(commands, VK_IMAGE_LAYOUT_UNDEFINED, storage_.layout);
  device.submit(commands, semaphore_, value_++);
}

ClientFrame::~ClientFrame() {
  VkDevice device = device_.handle();
  vkDeviceWaitIdle(device);
  vkDestroySemaphore(device, semaphore_, nullptr);
  for (const auto& [buffer, memory] : staging_) {
    vkDestroyBuffer(device, buffer, nullptr);
    vkFreeMemory(device, memory, nullptr);
  }
  for (auto [image, memory] : images_) {
    vkDestroyImage(device, image, nullptr);
    vkFreeMemory(device, memory, nullptr);
  }
}

VkImageAspectFlags ClientFrame::aspect_of(int plane) const {
  return std::ssize(images_) == storage_.planes ? VK_IMAGE_ASPECT_COLOR_BIT
                                                : VK_IMAGE_ASPECT_PLANE_0_BIT << plane;
}

VkExtent3D ClientFrame::extent_of(int plane) const {
  return {static_cast<uint32_t>(format_.plane_width(plane)),
          static_cast<uint32_t>(format_.plane_height(plane)), 1};
}

size_t ClientFrame::row_bytes(int plane) const {
  return size_t{extent_of(plane).width} * format_.sample_bytes() * (storage_.planes == 2 ? plane + 1 : 1);
}

void ClientFrame::pack(const Picture& picture, int plane, std::byte* to, size_t pitch) const {
  const int components = storage_.planes == 2 ? plane + 1 : 1;
  const size_t bytes = format_.sample_bytes();
  const size_t width = format_.plane_width(plane);
  // Each row is assembled first, because mapped memory is slow to write in pieces.
  std::vector<uint8_t> row(row_bytes(plane));
  for (int y = 0; y < format_.plane_height(plane); ++y) {
    for (int component = 0; component < components; ++component) {
      const auto* from = picture.plane(plane + component).row<const uint8_t>(y);
      for (size_t x = 0; x < width; ++x) {
        const unsigned word = (bytes == 1 ? from[x] : from[2 * x] | from[2 * x + 1] << 8) << storage_.shift;
        uint8_t* sample = &row[(x * components + component) * bytes];
        sample[0] = word;
        if (bytes == 2) sample[1] = word >> 8;
      }
    }
    std::memcpy(to + y * pitch, row.data(), row.size());
  }
}

void ClientFrame::change_layout(VkCommandBuffer commands, VkImageLayout from, VkImageLayout to) const {
  for (const Image& image : images_) {
    const VkImageMemoryBarrier barrier{VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                       nullptr,
                                       VK_ACCESS_MEMORY_WRITE_BIT,
                                       VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
                                       from,
                                       to,
                                       VK_QUEUE_FAMILY_IGNORED,
                                       VK_QUEUE_FAMILY_IGNORED,
                                       image.handle,
                                       {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0,
                         0, nullptr, 0, nullptr, 1, &barrier);
  }
}

// The first barrier names the layout between uses, so the validation layer notices if a reader has changed
// it.
void ClientFrame::write(const Picture& picture) {
  VkCommandBuffer commands = device_.begin();
  change_layout(commands, storage_.layout, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
  for (int plane = 0; plane < storage_.planes; ++plane) {
    const VkBufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                  .size = row_bytes(plane) * format_.plane_height(plane),
                                  .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT};
    auto& [buffer, memory] = staging_.emplace_back();
    expect_success(vkCreateBuffer(device_.handle(), &info, nullptr, &buffer));
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(device_.handle(), buffer, &needs);
    memory = device_.allocate(needs, true);
    expect_success(vkBindBufferMemory(device_.handle(), buffer, memory, 0));
    pack(picture, plane, map(device_.handle(), memory), row_bytes(plane));
    const VkBufferImageCopy region{.imageSubresource = {aspect_of(plane), 0, 0, 1},
                                   .imageExtent = extent_of(plane)};
    vkCmdCopyBufferToImage(commands, buffer, image_of(plane).handle, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1,
                           &region);
  }
  change_layout(commands, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, storage_.layout);
  device_.submit(commands, semaphore_, value_++);
}

void ClientFrame::wait_for(uint64_t value) const {
  const VkSemaphoreWaitInfo info{VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO, nullptr, 0, 1, &semaphore_, &value};
  expect_success(vkWaitSemaphores(device_.handle(), &info, UINT64_MAX));
}

void ClientFrame::promise() {
  wait_for(value_);
  promised_ = ++value_;
}

void ClientFrame::deliver(const Picture& picture) {
  for (int plane = 0; plane < storage_.planes; ++plane) {
    const Image& image = image_of(plane);
    const VkImageSubresource part{aspect_of(plane)};
    VkSubresourceLayout rows;
    vkGetImageSubresourceLayout(device_.handle(), image.handle, &part, &rows);
    pack(picture, plane, map(device_.handle(), image.memory) + rows.offset, rows.rowPitch);
    vkUnmapMemory(device_.handle(), image.memory);
  }
  const VkSemaphoreSignalInfo signal{VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO, nullptr, semaphore_, promised_};
  expect_success(vkSignalSemaphore(device_.handle(), &signal));
}

VmafVulkanFrame ClientFrame::describe() const {
  constexpr std::array kPixelFormats{VMAF_PIX_FMT_YUV400P, VMAF_PIX_FMT_YUV420P, VMAF_PIX_FMT_YUV422P,
                                     VMAF_PIX_FMT_YUV444P};
  VmafVulkanFrame frame{.w = extent_of(0).width,
                        .h = extent_of(0).height,
                        .bpc = static_cast<unsigned>(format_.depth),
                        .shift = static_cast<unsigned>(storage_.shift),
                        .pix_fmt = kPixelFormats.at(static_cast<size_t>(format_.chroma))};
  for (const Image& image : images_) {
    frame.images[frame.image_count] = {.image = reinterpret_cast<uintptr_t>(image.handle),
                                       .format = static_cast<uint32_t>(storage_.formats[frame.image_count]),
                                       .usage = usage_of(storage_),
                                       .create_flags = kCreateFlags,
                                       .layout = static_cast<uint32_t>(storage_.layout),
                                       .queue_family = VK_QUEUE_FAMILY_IGNORED,
                                       .semaphore = reinterpret_cast<uintptr_t>(semaphore_),
                                       .wait_value = value_,
                                       .signal_value = value_ + 1};
    ++frame.image_count;
  }
  return frame;
}

}  // namespace lockstep::test
