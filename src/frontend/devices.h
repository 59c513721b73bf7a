// Which device a run uses, and the list of those that it could.
#pragma once

#include <string>

#include "frontend/arguments.h"
#include "job/settings.h"

namespace lockstep::frontend {

// Connects a job to the flags that choose its device, and to where its messages go.
job::Hooks hooks_for(const DeviceRequest& request, const WarningSink& report);

std::string device_list();

}  // namespace lockstep::frontend
