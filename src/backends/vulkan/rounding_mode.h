// Every shader declares that its floats round to nearest even, and one driver is better off without that.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "backends/vulkan/vulkan_api.h"

namespace lockstep::vulkan {

// NVIDIA's own driver rounds to nearest even anyway, as the parity gate shows. Given the declaration, it also
// rounds each division exactly, which costs a kernel up to a fifth of its speed, and it takes over a minute
// to compile a kernel.
bool is_slowed_by_rounding_mode(const Instance& instance, VkPhysicalDevice device);

// Returns the SPIR-V module without its declarations of the rounding mode.
std::vector<uint32_t> without_rounding_mode(std::span<const uint32_t> module);

}  // namespace lockstep::vulkan
