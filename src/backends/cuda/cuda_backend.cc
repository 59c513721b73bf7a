#include "backends/cuda/cuda_backend.h"

#include <algorithm>
#include <array>

#include "backends/cuda/cuda_device.h"
#include "core/fail.h"

namespace lockstep::cuda {
namespace {

std::vector<CUdevice> all_devices() {
  int count = 0;
  check(driver().cuDeviceGetCount(&count), "count the devices");
  std::vector<CUdevice> devices(count);
  for (int i = 0; i < count; ++i) check(driver().cuDeviceGet(&devices[i], i), "find a device");
  return devices;
}

DeviceInfo describe(CUdevice device) {
  std::array<char, 256> name{};
  int integrated = 0;
  check(driver().cuDeviceGetName(name.data(), name.size(), device), "read a device's name");
  check(driver().cuDeviceGetAttribute(&integrated, CU_DEVICE_ATTRIBUTE_INTEGRATED, device), "query a device");
  const std::vector<CUdevice> devices = all_devices();
  return {"cuda", static_cast<int>(std::ranges::find(devices, device) - devices.begin()), name.data(),
          integrated != 0 ? DeviceKind::kIntegrated : DeviceKind::kDiscrete};
}

DeviceHandle make_device(std::unique_ptr<Context> context) {
  DeviceInfo info = describe(context->device());
  return std::make_shared<CudaDevice>(std::move(context), std::move(info));
}

}  // namespace

std::vector<DeviceInfo> list_devices() {
  std::vector<DeviceInfo> infos;
  for (const CUdevice device : all_devices()) infos.push_back(describe(device));
  return infos;
}

DeviceHandle open(int index) {
  const std::vector<CUdevice> devices = all_devices();
  gpu::check_device_index("cuda", index, devices.size());
  return make_device(std::make_unique<Context>(devices[index]));
}

DeviceHandle open_context(void* context) {
  return context == nullptr ? open(0)
                            : make_device(std::make_unique<Context>(static_cast<CUcontext>(context)));
}

}  // namespace lockstep::cuda
