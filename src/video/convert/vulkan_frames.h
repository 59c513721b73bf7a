// What decoding through Vulkan Video needs of the Vulkan back end, which a build may lack. These are called
// only for a device of that back end.
#pragma once

#include <memory>

#include "video/read/hardware_decoders.h"

namespace lockstep::video {

// The index by which FFmpeg knows that device.
int vulkan_driver_index(const gpu::Device& device);

// The device that reads the frames of these decoders. It keeps them alive.
DeviceHandle borrow_vulkan_device(const std::shared_ptr<const HardwareDecoders>& decoders);

std::unique_ptr<vulkan::Importer> make_image_importer(const DeviceHandle& device);

}  // namespace lockstep::video
