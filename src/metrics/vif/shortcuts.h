// Forms of the logarithm and of the gain limit that the fast paths use. They give the plain definition's
// results.
#pragma once

#include <cstdint>
#include <span>

#include "metrics/vif/constants.h"

namespace lockstep::vif {

// The logarithm of a 16-bit mantissa steps up at most once in eight values, so one word serves eight:
// plain_log(2^15 + m) - plain_log(2^15) = (table[m / 8] + m) / 8, with the sum taken modulo 2^32.
std::span<const uint32_t> log_table();

// Rounding is monotonic, so limiting the gain is the same as capping the signal at the square of the limit
// times the reference's variance. This is that square in fixed point, which holds a double's bits exactly.
struct SignalCap {
  uint32_t whole;
  uint32_t fraction_high;
  uint32_t fraction_low;
  // The cap of this variance still fits 31 bits. It is above every signal, since signals stay under 1.7e9.
  uint32_t largest_variance;

  static SignalCap of(double gain_limit);
};

}  // namespace lockstep::vif
