// The table behind the kernels' logarithm.
#pragma once

#include <cstdint>
#include <span>

namespace lockstep::vif {

// Let `bits` be the bits of a float that holds a value's top 16 bits. With the sum taken modulo 2^32,
// plain_log(value) - plain_log(kNoise) = (bits + table[bits / 2^11 % 2^12]) / 2^12.
std::span<const uint32_t> log_steps();

}  // namespace lockstep::vif
