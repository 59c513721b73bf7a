// Decoding through Vulkan Video, into images that the Vulkan back end reads.
#pragma once

#include <memory>

#include "video/ffmpeg/hardware.h"

namespace lockstep::ffmpeg {

// Takes an index of vkEnumeratePhysicalDevices. Throws an Error if this FFmpeg or that driver cannot.
std::shared_ptr<const Hardware> open_vulkan_video(int device);

video::Surface vulkan_surface(const AVFrame& frame);

}  // namespace lockstep::ffmpeg
