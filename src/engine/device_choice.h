// How `auto` picks among back ends and devices. docs/backends.md states the rules.
#pragma once

#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "lockstep/device.h"
#include "lockstep/features.h"
#include "lockstep/format.h"

namespace lockstep {

// The questions that choosing a device asks of the computer; tests supply their own answers. The functions
// throw an Error if a device fails. Its code is ENODEV if the device or its driver merely lacks a feature.
struct Machine {
  std::function<std::vector<DeviceInfo>(std::string_view backend)> list;
  std::function<DeviceHandle(const DeviceInfo&)> open;
  std::function<void(const DeviceHandle&)> check;

  // Measures the speed of a device, or of the CPU for null. If this is not set, no integrated GPU is chosen.
  std::function<double(const DeviceHandle&, unsigned threads)> frames_per_second;
};

// Returns the real computer, whose self-checks and speed trials use these metrics and this format.
Machine this_machine(const Features& features, const Format& format);

// Returns the first discrete GPU that works, else an integrated GPU that beats the CPU, else null for the
// CPU.
DeviceHandle choose_device(const Machine& machine, const Workload& workload,
                           std::span<const std::string_view> backends, const WarningSink& warn);

// Opens the GPUs with these indices, in the first back end where all of them work. With no indices, it opens
// every working GPU of the first back end that has one. The user has asked for GPUs, so it throws instead of
// falling back to the CPU.
std::vector<DeviceHandle> choose_gpus(const Machine& machine, std::span<const int> indices,
                                      std::span<const std::string_view> backends, const WarningSink& warn);

}  // namespace lockstep
