// This part of the parity gate checks the conversion of RGB frames in memory.
#pragma once

#include <functional>
#include <span>

#include "app/parity/gate.h"

namespace lockstep::parity {

// Gives one check for each unit, over all types of samples, layouts and depths.
void run_rgb_gate(std::span<const Unit> units, const std::function<void(const Check&)>& report);

}  // namespace lockstep::parity
