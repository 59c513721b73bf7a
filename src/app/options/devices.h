// Chooses the devices that a run uses, and lists those that it could use.
#pragma once

#include <string>

#include "app/job/settings.h"
#include "app/options/arguments.h"

namespace lockstep::options {

// Connects a job to the flags that choose its device, and to where its messages go.
job::Hooks hooks_for(const DeviceRequest& request, const WarningSink& report);

std::string device_list();

}  // namespace lockstep::options
