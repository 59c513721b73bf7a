// The SYCL back end, for Intel's GPUs and its OpenCL CPU device. GPUs have the lowest numbers.
#pragma once

#include <vector>

#include "lockstep/device.h"

namespace lockstep::sycl {

std::vector<DeviceInfo> list_devices();
DeviceHandle open(int index);

// Returns false if the system shows no GPU at all. It loads nothing, whereas starting the runtime is slow.
bool may_have_gpu();

}  // namespace lockstep::sycl
