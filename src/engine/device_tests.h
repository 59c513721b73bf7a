// Scoring built-in frames on a device, to learn whether it is right and how fast it is.
#pragma once

#include <chrono>
#include <functional>

#include "lockstep/device.h"
#include "lockstep/features.h"
#include "lockstep/format.h"

namespace lockstep {

// Runs the self-check. Throws an Error if the device fails, or if it scores a small frame differently from
// the CPU.
void check_against_cpu(const DeviceHandle& device, const Features& features, const Format& format);

using TrialClock = std::function<std::chrono::steady_clock::time_point()>;

// Measures how many full-size frames a second a device, or the CPU for null, scores. The trial lasts a few
// frames for each thread, and at least a tenth of a second. Returns 0 if the metrics refuse the format.
double trial_rate(const DeviceHandle& device, const Features& features, const Format& format,
                  unsigned threads, const TrialClock& now = std::chrono::steady_clock::now);

}  // namespace lockstep
