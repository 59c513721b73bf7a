#include "backends/cuda/cuda_backend.h"

#include "backends/cuda/cuda_context.h"
#include "backends/streams/device.h"

namespace lockstep::cuda {

std::vector<DeviceInfo> list_devices() { return streams::list_devices<Context>(); }

DeviceHandle open(int index) { return streams::open<Context>(index); }

DeviceHandle open_context(void* context) {
  if (context == nullptr) return open(0);
  return std::make_shared<streams::Device<Context>>(static_cast<CUcontext>(context));
}

}  // namespace lockstep::cuda
