#include "backends/hip/hip_backend.h"

#include "backends/hip/hip_context.h"
#include "backends/streams/device.h"

namespace lockstep::hip {

std::vector<DeviceInfo> list_devices() { return streams::list_devices<Context>(); }

DeviceHandle open(int index) { return streams::open<Context>(index); }

}  // namespace lockstep::hip
