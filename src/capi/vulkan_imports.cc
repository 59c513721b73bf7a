#include "capi/vulkan_imports.h"

namespace lockstep::capi {

void VulkanImports::import_half(const vulkan::ForeignFrame& frame, bool is_reference, uint32_t index) {
  Format luma = frame.format;
  luma.chroma = Chroma::k400;
  const std::scoped_lock lock(mutex_);
  if (luma_format_ && luma != *luma_format_) {
    fail("frame {} is {}, but the first was {}", index, luma.describe(), luma_format_->describe());
  }
  waiting_.check_room(index);
  const auto imported = importer_->import({&frame, 1}, frame.format.planes(), index);
  waiting_.half(index, is_reference) = imported[0];
  luma_format_ = luma;
}

void VulkanImports::import_pair(const std::array<vulkan::ForeignFrame, 2>& frames, int planes,
                                uint32_t index) {
  const std::scoped_lock lock(mutex_);
  // The entry is made before importing, since a failed call must not have submitted anything to the GPU.
  const bool is_new = !waiting_.has(index);
  auto& reference = waiting_.half(index, /*is_reference=*/true);
  auto& distorted = waiting_.half(index, /*is_reference=*/false);
  try {
    const auto imported = importer_->import(frames, planes, index);
    reference = imported[0];
    distorted = imported[1];
  } catch (...) {
    if (is_new) waiting_.erase(index);
    throw;
  }
}

bool VulkanImports::has(uint32_t index) {
  const std::scoped_lock lock(mutex_);
  return waiting_.has(index);
}

std::array<vulkan::Imported, 2> VulkanImports::take(uint32_t index) {
  const std::scoped_lock lock(mutex_);
  auto pair = waiting_.pair(index);
  waiting_.erase(index);
  return pair;
}

void VulkanImports::check_samples() {
  const std::scoped_lock lock(mutex_);
  importer_->check_samples();
}

}  // namespace lockstep::capi
