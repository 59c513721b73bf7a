// Bringing a client's images into pictures of the same device. It needs no Vulkan header.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>

#include "lockstep/device.h"
#include "lockstep/picture.h"

namespace lockstep::vulkan {

// The members mean what those of VmafVulkanImage do.
struct ForeignImage {
  uintptr_t image = 0;
  uint32_t format = 0;
  uint32_t usage = 0;
  uint32_t create_flags = 0;
  uint32_t layout = 0;
  uint32_t queue_family = 0;
  uintptr_t semaphore = 0;
  uint64_t wait_value = 0;
  uint64_t signal_value = 0;
};

struct ForeignFrame {
  std::array<ForeignImage, 3> images{};
  unsigned image_count = 0;
  Format format;
  unsigned x = 0;
  unsigned y = 0;
  unsigned shift = 0;
  // If the shift is a guess, the bits below each sample must be 0, which exposes a wrong guess.
  bool shift_is_guessed = false;
};

// Describes an image of which only the format, which may be 0, the layout and the semaphore are known. The
// frame has chroma if that format is multi-planar, and otherwise has the format `luma`.
ForeignFrame lone_image_frame(ForeignImage image, const Format& luma);

// Throws an Error that says why the frame cannot be imported.
void check_frame(const ForeignFrame& frame);

struct Imported {
  Picture picture;
  // The import ends at this value of the timeline, which wait_for_import waits for.
  uint64_t end = 0;
};

class Importer {
 public:
  // The destructor waits for imports that are still running.
  virtual ~Importer() = default;

  // Submits one read of one or two frames of one format. Every later submission to the device sees the first
  // `planes` planes of the pictures. If it throws, nothing was submitted.
  virtual std::array<Imported, 2> import(std::span<const ForeignFrame> frames, int planes,
                                         uint32_t index) = 0;

  // Throws if a finished import met bits that no sample of its depth and shift has. Every later call then
  // throws too.
  virtual void check_samples() = 0;
};

std::unique_ptr<Importer> make_importer(const DeviceHandle& device);

// These block until the images of one import, or of all so far, are free.
void wait_for_import(gpu::Device& device, const Imported& imported);
void wait_for_imports(gpu::Device& device);

}  // namespace lockstep::vulkan
