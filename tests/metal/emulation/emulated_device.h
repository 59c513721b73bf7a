// A GPU for tests: it runs the kernels on the host, through Metal's prelude, with one fiber per thread.
#pragma once

#include <set>
#include <string>

#include "lockstep/device.h"

namespace lockstep::test {

// Opens an emulated device, whose addresses are the host's and whose matrix units are the definition in
// gpu/matrix.kernel.
DeviceHandle open_emulation(int subgroup_width, bool has_matrix_units = false);

// Opens an emulated device that notes which kernels are dispatched, and runs none.
inline DeviceHandle open_rehearsal() { return open_emulation(0); }

// Returns the variants, as "metrics/psnr/psnr WIDE=0", that the emulation has and that no submission to it
// has run yet.
std::set<std::string> kernels_not_run(const gpu::Device& emulation);

}  // namespace lockstep::test
