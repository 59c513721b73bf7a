// Cooperative matrices, through NVIDIA's extension: Debian 12's glslc does not know Khronos's.
#pragma once

#include "backends/vulkan/vulkan_api.h"

namespace lockstep::vulkan {

// Returns whether the device has the product that gpu/matrix.kernel needs. Vulkan does not say which thread
// holds which element, so that must still be tested.
bool offers_matrix_units(const Instance& instance, VkPhysicalDevice device);

}  // namespace lockstep::vulkan
