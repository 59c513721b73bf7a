// Which back ends this build has, and what they offer beyond lockstep/device.h.
#pragma once

#include <string_view>
#include <vector>

#include "gpu/pci_address.h"
#include "lockstep/device.h"

namespace lockstep {

// Neither is_built nor require_built loads a driver.
bool is_built(std::string_view backend);

// If this build lacks the back end, throws an Error with the code ENOSYS that says what to install.
void require_built(std::string_view backend);

// Lists devices as probe_backend does, but skips loading the driver if a quick test shows that the back end
// has no GPU.
std::vector<DeviceInfo> devices_worth_trying(std::string_view backend);

// Returns each device's PCI address, by device index. The list is empty for back ends other than CUDA and
// Vulkan.
std::vector<gpu::PciAddress> pci_addresses(std::string_view backend);

}  // namespace lockstep
