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
  // Reads VMAF_BACKEND. Throws if that names a missing device, but does not open the device yet.
  BackendChoice(const VmafConfiguration& configuration, WarningSink warn);

  void attach(DeviceHandle device) { attached_ = std::move(device); }
  void ignore_gpumask() { gpu_masked_ = false; }
  const DeviceHandle& attached() const { return attached_; }

  bool environment_has_chosen() const { return !backend_.empty(); }

  // Opens the device for the metrics that name no back end. Null stands for the CPU.
  DeviceHandle open_default();

  // Works like open_default, except that VMAF_BACKEND=auto tests each device with these metrics first.
  DeviceHandle open_trusted(const Features& features, const Format& format);

  // Opens the back end that a metric such as "vif_cuda" names.
  DeviceHandle open_named(std::string_view backend) const;

 private:
  void parse(std::string_view text);

  WarningSink warn_;
  bool gpu_masked_;
  unsigned threads_;
  // The name is in lower case, and empty if VMAF_BACKEND is not set.
  std::string backend_;
  std::optional<int> index_;
  DeviceHandle attached_;
  DeviceHandle opened_;
};

}  // namespace lockstep::capi
