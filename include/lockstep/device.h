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

// A shared handle to an open GPU. A null handle stands for the CPU.
using DeviceHandle = std::shared_ptr<gpu::Device>;

enum class DeviceKind { kDiscrete, kIntegrated, kSoftware };

struct DeviceInfo {
  // The back end has a name such as "cuda".
  std::string backend;
  // Each back end numbers its own devices from 0.
  int index = 0;
  std::string name;
  DeviceKind kind = DeviceKind::kDiscrete;
};

struct BackendInfo {
  std::vector<DeviceInfo> devices;
  // If the list of devices is empty, this says why.
  std::string problem;
};

// Lists the names of all GPU back ends, best first, including those that this build lacks.
std::span<const std::string_view> backend_names();

BackendInfo probe_backend(std::string_view backend);

// Returns null for "cpu". Throws an Error that names the back end if the back end or the device is missing.
DeviceHandle open_device(std::string_view backend, int index = 0);

const DeviceInfo& device_info(const gpu::Device& device);

struct Workload {
  // Counts the luma samples of all distorted frames. It is negative if the length is unknown.
  int64_t samples = -1;
  // The job would use this many threads on the CPU.
  unsigned threads = 1;
};

// Chooses a discrete GPU if the job is long enough to repay the GPU's start-up time, and otherwise the CPU.
DeviceHandle choose_device(const Workload& workload, std::span<const std::string_view> backends,
                           const WarningSink& warn);

}  // namespace lockstep
