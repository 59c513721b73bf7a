// Where Y, U and V lie in a client's images, and how each image can be read.
#pragma once

#include <vector>

#include "backends/vulkan/vulkan_api.h"
#include "backends/vulkan/vulkan_import.h"

namespace lockstep::vulkan {

struct ImagePlane {
  const ForeignImage* image;
  VkImageAspectFlags aspect;
  int first_component;  // 0 is Y
  int components;       // 2 if U and V are interleaved
  VkFormat view_format;
  int x;
  int y;
};

// Those that hold the first `components` components. Throws if the frame's description does not add up.
std::vector<ImagePlane> planes_of(const ForeignFrame& frame, int components);

// Whether a kernel can read the image. Otherwise it is copied.
bool can_sample(const ForeignImage& image);

}  // namespace lockstep::vulkan
