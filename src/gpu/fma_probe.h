// A trial of a device's multiply-add.
#pragma once

#include <array>
#include <span>
#include <string_view>
#include <vector>

#include "gpu/device.h"

namespace lockstep::gpu {

// The three operands are a, b and c of a * b + c.
using FmaOperands = std::array<float, 3>;

// Returns operands that tell a fused multiply-add from an unfused one: each result is exactly the product's
// rounding error.
std::vector<FmaOperands> telling_operands();

// Returns whether that variant's fused_exactly equals the host's fma for all the operands.
bool rounds_once(Device& device, std::string_view variant, std::span<const FmaOperands> operands);

}  // namespace lockstep::gpu
