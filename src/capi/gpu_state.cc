#include "capi/gpu_state.h"

#include <algorithm>

#include "capi/logger.h"
#include "engine/devices.h"

namespace lockstep::capi {

int print_devices(const char* function, std::string_view backend) {
  BackendInfo info;
  const int error = guarded(function, [&] {
    require_built(backend);
    info = probe_backend(backend);
    if (info.devices.empty()) Logger::global().log(VMAF_LOG_LEVEL_WARNING, info.problem, function);
    for (const DeviceInfo& device : info.devices)
      fmt::print("{} {}: {}\n", backend, device.index, device.name);
  });
  return error != 0 ? error : static_cast<int>(info.devices.size());
}

DeviceHandle open_configured(std::string_view backend, int index, int flags) {
  require_built(backend);
  if (flags != 0) fail("{}: flags must be 0, not {}", backend, flags);
  return open_device(backend, std::max(index, 0));
}

}  // namespace lockstep::capi
