// The video decoders of a GPU, and the frames that they leave in its memory.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>

#include "backends/vulkan/vulkan_backend.h"
#include "backends/vulkan/vulkan_import.h"
#include "lockstep/picture.h"
#include "video/read/source_info.h"

namespace lockstep::video {

class HardwareDecoders {
 public:
  virtual ~HardwareDecoders() = default;

  // How many can work on that video at once. 0 if it is left to software.
  virtual int engines(const SourceInfo& video) const = 0;

  // Whether they can be trusted to report the errors inside its pictures that software would.
  virtual bool report_errors(const SourceInfo& video) const = 0;

  // Of the GPU's memory.
  virtual uint64_t free_bytes() const = 0;

  // Vulkan's decoders come with a device of their own, which alone can read their frames.
  virtual std::optional<vulkan::SharedDevice> vulkan_device() const { return std::nullopt; }
};

// NV12 or P010 in the memory of the destination's device.
struct Surface {
  Format format;

  // A CUDA surface has addresses.
  std::array<Plane, 2> planes;

  // A Vulkan surface lends its images to a function, which must submit one import of them.
  std::function<void(const std::function<void(const vulkan::ForeignFrame&)>&)> lend_images;
};

}  // namespace lockstep::video
