// Lets host code include constants and functions written in the kernel dialect, so that they exist once.
#pragma once

#include <cstdint>

#define CONST inline constexpr
#define FN constexpr

namespace lockstep {
using uint = uint32_t;
using Address = uint64_t;  // in a GPU's memory
}  // namespace lockstep
