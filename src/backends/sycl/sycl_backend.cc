#include "backends/sycl/sycl_backend.h"

#include "backends/sycl/sycl_device.h"
#include "core/os/paths.h"

namespace lockstep::sycl {
namespace {

DeviceKind to_kind(sycl_plugin::Kind kind) {
  switch (kind) {
    case sycl_plugin::Kind::kDiscrete: return DeviceKind::kDiscrete;
    case sycl_plugin::Kind::kIntegrated: return DeviceKind::kIntegrated;
    default: return DeviceKind::kSoftware;
  }
}

DeviceInfo describe(int index) {
  sycl_plugin::Description description{};
  check(plugin().describe(index, &description), "query a device");
  return {"sycl", index, description.name, to_kind(description.kind)};
}

}  // namespace

std::vector<DeviceInfo> list_devices() {
  std::vector<DeviceInfo> infos(count_devices());
  for (int index = 0; index < std::ssize(infos); ++index) infos[index] = describe(index);
  return infos;
}

DeviceHandle open(int index) {
  gpu::check_device_index("sycl", index, count_devices());
  return std::make_shared<SyclDevice>(describe(index));
}

// WSL shows its GPU as /dev/dxg.
bool may_have_gpu() { return os::status_of("/dev/dri") || os::status_of("/dev/dxg"); }

}  // namespace lockstep::sycl
