// Scoring built-in frames on a device, to learn whether it is right and how fast it is.
#pragma once

#include <chrono>
#include <functional>

#include "lockstep/device.h"
#include "lockstep/features.h"
#include "lockstep/format.h"

namespace lockstep {

// The self-check. Throws an Error if the device fails, or if its scores of a small frame are not the CPU's.
void check_against_cpu(const DeviceHandle& device, const Features& features, const Format& format);

using TrialClock = std::function<std::chrono::steady_clock::time_point()>;

// The frames a second that a device, or the CPU for null, scores at the full size. It takes a few frames for
// each thread, or a tenth of a second if that is longer. The result is 0 if the metrics refuse the format.
double trial_rate(const DeviceHandle& device, const Features& features, const Format& format,
                  unsigned threads, const TrialClock& now = std::chrono::steady_clock::now);

}  // namespace lockstep
