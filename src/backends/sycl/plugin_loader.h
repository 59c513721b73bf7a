// Opening the SYCL plug-in, and turning its failures into Errors.
#pragma once

#include <string_view>

#include "backends/sycl/plugin.h"

namespace lockstep::sycl {

// Loads the plug-in and the SYCL runtime on first use.
const sycl_plugin::Interface& plugin();

void check(sycl_plugin::Failure failure, std::string_view action);

// Returns at least 1. If the runtime finds no device, it throws an Error that says what to install.
int count_devices();

}  // namespace lockstep::sycl
