// The metrics' fixed-point sums overflow on samples above the depth's maximum, so those are refused.
#pragma once

#include <cstdint>
#include <string_view>

#include "lockstep/picture.h"

namespace lockstep::capi {

// Looks at the first `planes` planes of a host picture.
void check_sample_range(const Picture& picture, int planes, uint32_t frame, std::string_view role);

}  // namespace lockstep::capi
