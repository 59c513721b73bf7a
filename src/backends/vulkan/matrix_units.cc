#include "backends/vulkan/matrix_units.h"

#include <algorithm>
#include <vector>

namespace lockstep::vulkan {
namespace {

bool has_features(const Instance& instance, VkPhysicalDevice device) {
  VkPhysicalDeviceCooperativeMatrixFeaturesNV matrices{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_COOPERATIVE_MATRIX_FEATURES_NV};
  VkPhysicalDeviceVulkan12Features v12{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
                                       .pNext = &matrices};
  VkPhysicalDeviceFeatures2 all{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, .pNext = &v12};
  instance.vkGetPhysicalDeviceFeatures2(device, &all);
  return matrices.cooperativeMatrix == VK_TRUE && v12.shaderInt8 == VK_TRUE &&
         v12.vulkanMemoryModel == VK_TRUE && v12.vulkanMemoryModelDeviceScope == VK_TRUE;
}

bool has_shape(const Instance& instance, VkPhysicalDevice device) {
  const auto list = instance.vkGetPhysicalDeviceCooperativeMatrixPropertiesNV;
  if (list == nullptr) return false;
  uint32_t count = 0;
  check(list(device, &count, nullptr), "list matrix shapes");
  std::vector<VkCooperativeMatrixPropertiesNV> shapes(
      count, {.sType = VK_STRUCTURE_TYPE_COOPERATIVE_MATRIX_PROPERTIES_NV});
  check(list(device, &count, shapes.data()), "list matrix shapes");
  return std::ranges::any_of(shapes, [](const VkCooperativeMatrixPropertiesNV& shape) {
    return shape.MSize == 16 && shape.NSize == 8 && shape.KSize == 32 &&
           shape.scope == VK_SCOPE_SUBGROUP_NV && shape.AType == VK_COMPONENT_TYPE_UINT8_NV &&
           shape.BType == VK_COMPONENT_TYPE_UINT8_NV && shape.CType == VK_COMPONENT_TYPE_UINT32_NV &&
           shape.DType == VK_COMPONENT_TYPE_UINT32_NV;
  });
}

}  // namespace

bool offers_matrix_units(const Instance& instance, VkPhysicalDevice device) {
  return has_extension(instance, device, VK_NV_COOPERATIVE_MATRIX_EXTENSION_NAME) &&
         has_features(instance, device) && has_shape(instance, device);
}

}  // namespace lockstep::vulkan
