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

// All that a choice learns of the computer. The functions throw an Error if a device fails, and its code is
// ENODEV if the device or its driver only lacks something.
struct Machine {
  std::function<std::vector<DeviceInfo>(std::string_view backend)> list;
  std::function<DeviceHandle(const DeviceInfo&)> open;
  std::function<void(const DeviceHandle&)> check;

  // Of a device, or of the CPU for null. Without this function no integrated GPU is taken.
  std::function<double(const DeviceHandle&, unsigned threads)> frames_per_second;
};

// Its checks and trials use these metrics and this format.
Machine this_machine(const Features& features, const Format& format);

// The first discrete GPU that works, else an integrated one that beats the CPU, else null for the CPU.
DeviceHandle choose_device(const Machine& machine, const Workload& workload,
                           std::span<const std::string_view> backends, const WarningSink& warn);

// The GPUs with these indices, from the first back end where all of them work. With no index, all that work
// in the first back end where any does. The user has asked for GPUs, so it throws if there is none.
std::vector<DeviceHandle> choose_gpus(const Machine& machine, std::span<const int> indices,
                                      std::span<const std::string_view> backends, const WarningSink& warn);

}  // namespace lockstep
