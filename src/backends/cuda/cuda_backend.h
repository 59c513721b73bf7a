// The CUDA back end. Its work is ordered after whatever the caller has put on the context's default stream.
#pragma once

#include <vector>

#include "gpu/pci_address.h"
#include "lockstep/device.h"

namespace lockstep::cuda {

std::vector<DeviceInfo> list_devices();
// The addresses are in the order of list_devices().
std::vector<gpu::PciAddress> pci_addresses();

// Opens the device in its primary context.
DeviceHandle open(int index);

// Opens a device in the caller's CUcontext, which must outlive the device and its buffers. A null context
// means open(0).
DeviceHandle open_context(void* context);

}  // namespace lockstep::cuda
