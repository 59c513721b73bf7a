// A trial of a device's multiply-add.
#pragma once

#include <array>
#include <span>
#include <string_view>
#include <vector>

#include "gpu/device.h"

namespace lockstep::gpu {

using FmaOperands = std::array<float, 3>;  // for a * b + c

// Their results are those parts of the products that a rounding of its own would lose.
std::vector<FmaOperands> telling_operands();

// Whether that variant's fused_exactly equals the host's fma for all of them.
bool rounds_once(Device& device, std::string_view variant, std::span<const FmaOperands> operands);

}  // namespace lockstep::gpu
