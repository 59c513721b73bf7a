// What the C APIs of the GPU back ends have in common.
#pragma once

#include <string_view>

#include "lockstep/device.h"

namespace lockstep::capi {

// Prints a line per device on stdout. Returns their number, or -ENOSYS if the build lacks the back end.
int print_devices(const char* function, std::string_view backend);

// A negative index means the first device. No flags are defined, so any value but 0 is refused.
DeviceHandle open_configured(std::string_view backend, int index, int flags);

}  // namespace lockstep::capi
