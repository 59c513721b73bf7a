// A GPU for tests: it runs the kernels on the host, through Metal's prelude, with one fiber per thread.
#pragma once

#include <set>
#include <string>

#include "lockstep/device.h"

namespace lockstep::test {

// Its addresses are the host's.
DeviceHandle open_emulation(int subgroup_width);

// One that notes which kernels are dispatched, and runs none.
inline DeviceHandle open_rehearsal() { return open_emulation(0); }

// The variants, as "metrics/psnr/psnr WIDE=0", that no submission to this emulation has run yet.
std::set<std::string> kernels_not_run(const gpu::Device& emulation);

}  // namespace lockstep::test
