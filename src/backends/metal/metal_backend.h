// The Metal back end, for Apple's own GPUs.
#pragma once

#include <functional>
#include <vector>

#include "backends/metal/surface.h"
#include "lockstep/device.h"

namespace lockstep::metal {

std::vector<DeviceInfo> list_devices();
DeviceHandle open(int index);

// Opens a device on the caller's MTLDevice and MTLCommandQueue, which it retains. Either may be null.
DeviceHandle open_external(void* device, void* queue);

// Locks an IOSurface and lets the device's kernels read it in place. `use` must wait for those kernels before
// it returns.
void with_surface(gpu::Device& device, void* iosurface, const std::function<void(const Surface&)>& use);

}  // namespace lockstep::metal
