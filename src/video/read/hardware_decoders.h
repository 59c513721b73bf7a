// Describes the video decoders of a GPU, and the frames that they leave in its memory.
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

  // Returns how many decoders can work on the video at once, or 0 if it must be decoded in software.
  virtual int engines(const SourceInfo& video) const = 0;

  // True if these decoders reliably report the damage inside a picture that a software decoder would.
  virtual bool report_errors(const SourceInfo& video) const = 0;

  // Returns how much of the GPU's memory is free.
  virtual uint64_t free_bytes() const = 0;

  // Vulkan's decoders come with a device of their own, which alone can read their frames.
  virtual std::optional<vulkan::SharedDevice> vulkan_device() const { return std::nullopt; }
};

// A surface is an NV12 or P010 frame in the memory of the destination's device.
struct Surface {
  Format format;

  // For CUDA, these are the device addresses of the luma and the interleaved chroma.
  std::array<Plane, 2> planes;

  // For Vulkan, this lends the surface's images to a function, which must submit exactly one import of them.
  std::function<void(const std::function<void(const vulkan::ForeignFrame&)>&)> lend_images;
};

}  // namespace lockstep::video
