// Picks one target's copy of a function in a file that Highway compiles once per target. The target belongs
// to the plan, not to the process, so Highway's own global dispatch is not used.
#pragma once

#include <array>

#include "core/dialect.h"
#include "simd/target.h"

// This is true while compiling for a real vector target. Highway also makes a scalar pass, which must stay
// empty.
#define LOCKSTEP_VECTOR_TARGET (HWY_TARGET != HWY_SCALAR && HWY_TARGET != HWY_EMU128)

// Gives a pointer of type Function* to a target's HWY_NAMESPACE::function. The entries are in the order of
// simd::Target.
#define LOCKSTEP_FOR_TARGET(Function, function, target)                                                \
  (std::array<Function*, 6>{nullptr, HWY_CHOOSE_NEON_WITHOUT_AES(function), HWY_CHOOSE_SSE4(function), \
                            HWY_CHOOSE_AVX2(function), HWY_CHOOSE_AVX3(function),                      \
                            HWY_CHOOSE_AVX3_DL(function)}                                              \
       .at(static_cast<size_t>(target)))
