// Where a GPU sits in the computer. Back ends number their devices differently, but agree on this.
#pragma once

#include <array>
#include <optional>

namespace lockstep::gpu {

// The domain, the bus and the device. It is empty if the driver does not tell.
using PciAddress = std::optional<std::array<unsigned, 3>>;

}  // namespace lockstep::gpu
