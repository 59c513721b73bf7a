// Which back ends this build has, and what they offer beyond lockstep/device.h.
#pragma once

#include <string_view>
#include <vector>

#include "gpu/pci_address.h"
#include "lockstep/device.h"

namespace lockstep {

// It touches no driver, and neither does require_built.
bool is_built(std::string_view backend);

// Throws an Error, with the code ENOSYS, that names the back end and what to install.
void require_built(std::string_view backend);

// As probe_backend lists them, but none where a quick look shows that the back end can have no GPU.
std::vector<DeviceInfo> devices_worth_trying(std::string_view backend);

// By the index of the device. Only CUDA and Vulkan tell them, and the others give an empty list.
std::vector<gpu::PciAddress> pci_addresses(std::string_view backend);

}  // namespace lockstep
