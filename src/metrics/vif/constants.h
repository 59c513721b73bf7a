// The numbers that define integer VIF, for host code.
#pragma once

#include "core/dialect.h"

namespace lockstep::vif {
#include "metrics/vif/constants.kernel"

// This is added to the reference's variance before dividing by it, which is why identical frames score just
// under 1.
inline constexpr double kEpsilon = 65536 * 1e-10;
}  // namespace lockstep::vif
