// Which device a run uses, and the list of those that it could.
#pragma once

#include <string>
#include <string_view>

#include "cli/arguments.h"
#include "lockstep/device.h"
#include "lockstep/features.h"
#include "lockstep/format.h"

namespace lockstep::cli {

// Opens a back end that the user named. Throws if another flag forbids it, or if it is missing.
DeviceHandle open_named_backend(const DeviceRequest& request, std::string_view backend);

// The device of the whole run. `feature_backend` is one that a feature's name asks for, or empty.
DeviceHandle select_device(const DeviceRequest& request, std::string_view feature_backend,
                           const Features& features, const Format& format, const Workload& workload,
                           const WarningSink& warn);

std::string device_list();

}  // namespace lockstep::cli
