// The Vulkan back end.
#pragma once

#include <vector>

#include "lockstep/device.h"

namespace lockstep::vulkan {

// Those with a compute queue: discrete ones first, software ones last.
std::vector<DeviceInfo> list_devices();

DeviceHandle open(int index);

}  // namespace lockstep::vulkan
