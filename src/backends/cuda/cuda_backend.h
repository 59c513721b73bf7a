// The CUDA back end. Its work is ordered after whatever the caller has put on the context's default stream.
#pragma once

#include <vector>

#include "gpu/pci_address.h"
#include "lockstep/device.h"

namespace lockstep::cuda {

std::vector<DeviceInfo> list_devices();
std::vector<gpu::PciAddress> pci_addresses();  // In the same order.

// In the device's primary context.
DeviceHandle open(int index);

// In the caller's CUcontext, which must outlive the device and its buffers. Null is open(0).
DeviceHandle open_context(void* context);

}  // namespace lockstep::cuda
