// The Gaussian filters of the float metrics that have a "kernelscale" option.
#pragma once

#include <string_view>
#include <vector>

#include "core/options.h"

namespace lockstep {

// Returns an odd number of taps, about `length` times `kernel_scale` and at least 3. The standard deviation
// is `spread` fifths of the number of taps.
std::vector<float> gaussian_taps(int length, float kernel_scale, int spread = 1);

OptionSpec kernel_scale_option(std::string_view name);

// Throws unless libvmaf accepts this value for the option.
void check_kernel_scale(std::string_view name, double given);

}  // namespace lockstep
