// Finding and opening GPUs. Drivers are loaded on first use, so none is needed to run on the CPU.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "lockstep/error.h"

namespace lockstep {

namespace gpu {
class Device;
}

// Null stands for the CPU.
using DeviceHandle = std::shared_ptr<gpu::Device>;

enum class DeviceKind { kDiscrete, kIntegrated, kSoftware };

struct DeviceInfo {
  std::string backend;  // such as "cuda"
  int index = 0;        // within the back end
  std::string name;
  DeviceKind kind = DeviceKind::kDiscrete;
};

struct BackendInfo {
  std::vector<DeviceInfo> devices;
  std::string problem;  // why there are none
};

// Every GPU back end that has a name, whether or not this build has it, best first.
std::span<const std::string_view> backend_names();

BackendInfo probe_backend(std::string_view backend);

// "cpu" gives null. Throws an Error that names the back end if it or the device is missing.
DeviceHandle open_device(std::string_view backend, int index = 0);

const DeviceInfo& device_info(const gpu::Device& device);

struct Workload {
  int64_t samples = -1;  // luma samples of all distorted frames; negative if unknown
  unsigned threads = 1;  // that the CPU would use
};

// The automatic choice: a discrete GPU if the job is long enough to repay starting it, else the CPU.
DeviceHandle choose_device(const Workload& workload, std::span<const std::string_view> backends,
                           const WarningSink& warn);

}  // namespace lockstep
