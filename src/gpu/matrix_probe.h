// A trial of a device's matrix units.
#pragma once

#include "gpu/device.h"

namespace lockstep::gpu {

// Returns whether the matrix units give the product that gpu/matrix.kernel states, in exactly the threads and
// words that it names.
bool matrix_units_agree(Device& device);

}  // namespace lockstep::gpu
