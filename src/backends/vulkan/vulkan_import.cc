// Readers are recycled as their submissions end, and made when all are busy, so an import never waits.
#include "backends/vulkan/vulkan_import.h"

#include <deque>
#include <string>

#include "backends/vulkan/image_reader.h"
#include "core/fail.h"
#include "gpu/transfer.h"

namespace lockstep::vulkan {
namespace {

std::string stray_bits_message(const ForeignFrame& frame, uint32_t index) {
  if (frame.shift_is_guessed) {
    return fmt::format(
        "frame {}: vk_format 0 stands for {}-bit samples in the high bits, but an image has low bits set; "
        "pass its format",
        index, frame.format.depth);
  }
  return fmt::format(
      "frame {}: an image has samples above the {}-bit maximum after a shift by {}; P010 and P012 need a "
      "shift by 6 and 4",
      index, frame.format.depth, frame.shift);
}

class VulkanImporter final : public Importer {
 public:
  explicit VulkanImporter(const DeviceHandle& device)
      : device_(std::static_pointer_cast<VulkanDevice>(device)) {}
  ~VulkanImporter() override { device_->wait_for_import(last_end_); }
  VulkanImporter(const VulkanImporter&) = delete;
  VulkanImporter& operator=(const VulkanImporter&) = delete;

  std::array<Imported, 2> import(std::span<const ForeignFrame> frames, int planes, uint32_t index) override {
    check_samples();
    const PicturePool& pool = pool_for(frames.front().format, planes);
    std::array<Picture, 2> pictures;
    for (size_t i = 0; i < frames.size(); ++i) pictures.at(i) = pool.take();
    if (idle_.empty()) idle_.push_back(std::make_unique<ImageReader>(*device_));

    // The import is listed first, so that nothing can fail after the submission.
    Import& added = busy_.emplace_back(Import{nullptr, {frames.begin(), frames.end()}, index});
    added.reader = std::move(idle_.back());
    idle_.pop_back();
    added.end = added.reader->submit(frames, pictures, planes);
    last_end_ = added.end;
    return {{{pictures[0], added.end}, {pictures[1], added.end}}};
  }

  void check_samples() override {
    const uint64_t finished = busy_.empty() ? 0 : device_->last_finished_import();
    for (; !busy_.empty() && busy_.front().end <= finished; busy_.pop_front()) {
      Import& oldest = busy_.front();
      for (int i = 0; i < std::ssize(oldest.frames); ++i) {
        if (oldest.reader->met_stray_bits(i)) fail("{}", stray_bits_message(oldest.frames[i], oldest.index));
      }
      oldest.reader->release();
      idle_.push_back(std::move(oldest.reader));
    }
  }

 private:
  struct Import {
    std::unique_ptr<ImageReader> reader;
    std::vector<ForeignFrame> frames;
    uint32_t index;
    // The import ends at this value of the upload timeline. It is 0 if the import was never submitted.
    uint64_t end = 0;
  };

  const PicturePool& pool_for(const Format& format, int planes) {
    for (const PicturePool& pool : pools_) {
      if (pool.format() == format && pool.planes() == planes) return pool;
    }
    return pools_.emplace_back(gpu::picture_pool(device_, gpu::Memory::kDevice, format, planes));
  }

  std::shared_ptr<VulkanDevice> device_;
  std::vector<PicturePool> pools_;
  std::vector<std::unique_ptr<ImageReader>> idle_;
  // An import that met stray bits stays at the front, so that every later check throws.
  std::deque<Import> busy_;
  uint64_t last_end_ = 0;
};

}  // namespace

std::unique_ptr<Importer> make_importer(const DeviceHandle& device) {
  return std::make_unique<VulkanImporter>(device);
}

void wait_for_import(gpu::Device& device, const Imported& imported) {
  check(static_cast<VulkanDevice&>(device).wait_for_import(imported.end), "finish reading the images");
}

void wait_for_imports(gpu::Device& device) {
  wait_for_import(device, {.end = static_cast<VulkanDevice&>(device).last_import()});
}

}  // namespace lockstep::vulkan
