// Decodes through Vulkan Video, into images that the Vulkan back end reads.
#pragma once

#include <memory>

#include "video/ffmpeg/hardware.h"

namespace lockstep::ffmpeg {

// `device` is an index into vkEnumeratePhysicalDevices. Throws an Error if this FFmpeg or the driver lacks
// Vulkan Video.
std::shared_ptr<const Hardware> open_vulkan_video(int device);

video::Surface vulkan_surface(const AVFrame& frame);

}  // namespace lockstep::ffmpeg
