// What the prelude and the host code must agree on.
#pragma once

namespace lockstep::streams {
inline constexpr int kDispatchesPerLaunch = 8;
}
