// What the CUDA prelude and the host code must agree on.
#pragma once

namespace lockstep::cuda {
inline constexpr int kDispatchesPerLaunch = 8;
}
