// The HIP back end, for AMD's GPUs.
#pragma once

#include <vector>

#include "lockstep/device.h"

namespace lockstep::hip {

std::vector<DeviceInfo> list_devices();
DeviceHandle open(int index);

}  // namespace lockstep::hip
