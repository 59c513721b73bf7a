// Where a context scores: decided by VMAF_BACKEND, gpumask, and the GPU that the client attaches.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "libvmaf/libvmaf.h"
#include "lockstep/device.h"
#include "lockstep/features.h"
#include "lockstep/format.h"

namespace lockstep::capi {

class BackendChoice {
 public:
  // Reads the environment. Throws if that names a device that is not there, but opens none.
  BackendChoice(const VmafConfiguration& configuration, WarningSink warn);

  void attach(DeviceHandle device) { attached_ = std::move(device); }
  void ignore_gpumask() { gpu_masked_ = false; }
  const DeviceHandle& attached() const { return attached_; }

  bool environment_has_chosen() const { return !backend_.empty(); }

  // For the metrics that name no back end. Null is the CPU.
  DeviceHandle open_default();

  // The same, but `auto` now knows the metrics, and tests each device with them.
  DeviceHandle open_trusted(const Features& features, const Format& format);

  // For a metric such as "vif_cuda".
  DeviceHandle open_named(std::string_view backend) const;

 private:
  void parse(std::string_view text);

  WarningSink warn_;
  bool gpu_masked_;
  unsigned threads_;
  std::string backend_;  // in lower case; empty if the environment is silent
  std::optional<int> index_;
  DeviceHandle attached_;
  DeviceHandle opened_;
};

}  // namespace lockstep::capi
