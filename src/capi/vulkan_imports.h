// Vulkan frames between their import and vmaf_vulkan_read_imported_pictures.
#pragma once

#include <array>
#include <memory>
#include <mutex>
#include <optional>

#include "backends/vulkan/vulkan_import.h"
#include "capi/imported_pairs.h"

namespace lockstep::capi {

// The methods are thread-safe. A second import of a frame replaces the first.
class VulkanImports {
 public:
  VulkanImports(std::unique_ptr<vulkan::Importer> importer, unsigned most_waiting)
      : importer_(std::move(importer)), waiting_(most_waiting) {}

  // Imports one frame of a pair, with all its planes. The first frame fixes the size and the depth.
  void import_half(const vulkan::ForeignFrame& frame, bool is_reference, uint32_t index);

  void import_pair(const std::array<vulkan::ForeignFrame, 2>& frames, int planes, uint32_t index);

  bool has(uint32_t index);

  // Removes and returns the pair. Unless both frames were imported, it throws and removes nothing.
  std::array<vulkan::Imported, 2> take(uint32_t index);

  void check_samples();

 private:
  std::mutex mutex_;
  std::unique_ptr<vulkan::Importer> importer_;
  ImportedPairs<vulkan::Imported> waiting_;
  std::optional<Format> luma_format_;
};

}  // namespace lockstep::capi
