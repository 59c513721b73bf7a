#include "backends/vulkan/rounding_mode.h"

namespace lockstep::vulkan {

bool is_slowed_by_rounding_mode(const Instance& instance, VkPhysicalDevice device) {
  VkPhysicalDeviceDriverProperties driver{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES};
  VkPhysicalDeviceProperties2 properties{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                         .pNext = &driver};
  instance.vkGetPhysicalDeviceProperties2(device, &properties);
  return driver.driverID == VK_DRIVER_ID_NVIDIA_PROPRIETARY;
}

std::vector<uint32_t> without_rounding_mode(std::span<const uint32_t> module) {
  // These numbers are those of SPIR-V's specification.
  constexpr size_t kHeaderWords = 5;
  constexpr uint32_t kOpExecutionMode = 16;
  constexpr uint32_t kOpCapability = 17;
  constexpr uint32_t kExecutionModeRte = 4462;
  constexpr uint32_t kCapabilityRte = 4467;

  std::vector<uint32_t> kept(module.begin(), module.begin() + kHeaderWords);
  for (std::span rest = module.subspan(kHeaderWords); !rest.empty();) {
    // An instruction's first word has its length above its opcode.
    const std::span instruction = rest.first(rest[0] >> 16);
    const uint32_t opcode = rest[0] & 0xFFFF;
    const bool declares_rounding = (opcode == kOpCapability && instruction[1] == kCapabilityRte) ||
                                   (opcode == kOpExecutionMode && instruction[2] == kExecutionModeRte);
    if (!declares_rounding) kept.insert(kept.end(), instruction.begin(), instruction.end());
    rest = rest.subspan(instruction.size());
  }
  return kept;
}

}  // namespace lockstep::vulkan
