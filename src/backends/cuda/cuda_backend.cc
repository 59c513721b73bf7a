#include "backends/cuda/cuda_backend.h"

#include "backends/cuda/cuda_context.h"
#include "backends/streams/device.h"

namespace lockstep::cuda {

std::vector<DeviceInfo> list_devices() { return streams::list_devices<Context>(); }

std::vector<gpu::PciAddress> pci_addresses() {
  std::vector<gpu::PciAddress> addresses;
  for (const CUdevice device : streams::all_gpus<Context>()) {
    const auto part = [&](CUdevice_attribute which) -> unsigned { return attribute(device, which); };
    addresses.emplace_back(std::array{part(CU_DEVICE_ATTRIBUTE_PCI_DOMAIN_ID),
                                      part(CU_DEVICE_ATTRIBUTE_PCI_BUS_ID),
                                      part(CU_DEVICE_ATTRIBUTE_PCI_DEVICE_ID)});
  }
  return addresses;
}

DeviceHandle open(int index) { return streams::open<Context>(index); }

DeviceHandle open_context(void* context) {
  if (context == nullptr) return open(0);
  return std::make_shared<streams::Device<Context>>(static_cast<CUcontext>(context));
}

}  // namespace lockstep::cuda
