// Wraps the parts of the Vulkan back end that decoding through Vulkan Video needs, since a build may lack
// that back end. These are called only for a Vulkan device.
#pragma once

#include <memory>

#include "video/read/hardware_decoders.h"

namespace lockstep::video {

// Returns the index by which FFmpeg knows the device.
int vulkan_driver_index(const gpu::Device& device);

// Returns the device that can read these decoders' frames. The device keeps the decoders alive.
DeviceHandle borrow_vulkan_device(const std::shared_ptr<const HardwareDecoders>& decoders);

std::unique_ptr<vulkan::Importer> make_image_importer(const DeviceHandle& device);

}  // namespace lockstep::video
