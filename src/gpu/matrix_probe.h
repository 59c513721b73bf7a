// A trial of a device's matrix units.
#pragma once

#include "gpu/device.h"

namespace lockstep::gpu {

// Whether they give what gpu/matrix.kernel states, in the very threads and words that it names.
bool matrix_units_agree(Device& device);

}  // namespace lockstep::gpu
