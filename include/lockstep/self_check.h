// Drivers can miscompile kernels, so a device that was chosen automatically is tested before it is trusted.
#pragma once

#include "lockstep/device.h"
#include "lockstep/error.h"
#include "lockstep/features.h"
#include "lockstep/format.h"

namespace lockstep {

// Scores a small built-in frame with these metrics, at the depth and subsampling of `format`, on the device
// and on the CPU. Returns the device if they agree. Otherwise it warns and returns null, which is the CPU.
DeviceHandle self_check(const DeviceHandle& device, const Features& features, const Format& format,
                        const WarningSink& warn);

// Makes the choice of `--backend auto`: the first discrete GPU that opens and passes self_check, else an
// integrated GPU that also beats the CPU in a short trial, else null for the CPU. Each device that fails is
// reported to the sink.
DeviceHandle choose_checked_device(const Workload& workload, std::span<const std::string_view> backends,
                                   const Features& features, const Format& format, const WarningSink& warn);

}  // namespace lockstep
