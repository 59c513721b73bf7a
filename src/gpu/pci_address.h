// Where a GPU sits in the computer. Back ends number their devices differently, but agree on this.
#pragma once

#include <array>
#include <optional>

namespace lockstep::gpu {

// Holds the domain, the bus and the device number. It is empty if the driver does not report them.
using PciAddress = std::optional<std::array<unsigned, 3>>;

}  // namespace lockstep::gpu
