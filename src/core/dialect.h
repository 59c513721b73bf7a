// Lets host code include constants and functions written in the kernel dialect, so that they exist once.
#pragma once

#include <cstdint>

#define CONST inline constexpr
#define FN constexpr

// g++ 12 ignores this, with a warning, if the loop's condition calls a function, even a constexpr one.
#define UNROLL _Pragma("GCC unroll 18")

namespace lockstep {
using uint = uint32_t;
// An Address points into a GPU's memory.
using Address = uint64_t;
}  // namespace lockstep
