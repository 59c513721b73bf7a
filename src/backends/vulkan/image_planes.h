// Where Y, U and V lie in a client's images, and how each image can be read.
#pragma once

#include <vector>

#include "backends/vulkan/vulkan_api.h"
#include "backends/vulkan/vulkan_import.h"

namespace lockstep::vulkan {

struct ImagePlane {
  const ForeignImage* image;
  VkImageAspectFlags aspect;
  // The components Y, U and V count as 0, 1 and 2.
  int first_component;
  // The plane has 2 components if U and V are interleaved.
  int components;
  VkFormat view_format;
  int x;
  int y;
};

// Lists the planes that hold the first `components` components. Throws if the frame's description is
// inconsistent.
std::vector<ImagePlane> planes_of(const ForeignFrame& frame, int components);

// Returns whether a kernel can sample the image. If not, the image must be copied.
bool can_sample(const ForeignImage& image);

}  // namespace lockstep::vulkan
