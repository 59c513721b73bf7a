// The types of shared formulas (docs/kernels.md), one value at a time on the host.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/dialect.h"

#define FORMULA inline
#define EXACT const Real

namespace lockstep::scalar {

using Real = float;
using Whole = uint;
using Table = const float*;

inline Whole real_bits(Real value) { return std::bit_cast<Whole>(value); }
inline Real bits_real(Whole bits) { return std::bit_cast<Real>(bits); }
inline Real to_real(Whole value) { return static_cast<Real>(value); }
inline Whole to_whole(Real value) { return static_cast<Whole>(value); }
inline Real lesser(Real a, Real b) { return std::min(a, b); }
inline Real greater(Real a, Real b) { return std::max(a, b); }
inline Real magnitude(Real value) { return bits_real(real_bits(value) & 0x7FFFFFFFU); }
inline Real pick(bool condition, Real yes, Real no) { return condition ? yes : no; }
inline Real divide_rounded(Real dividend, Real divisor) { return dividend / divisor; }
inline Table table_from(Table table, int first) { return table + first; }
inline Real look_up_32(Table table, Whole index) { return table[index]; }
inline Real fused(Real a, Real b, Real c) { return a * b + c; }
inline Real fused_exactly(Real a, Real b, Real c) { return std::fma(a, b, c); }

}  // namespace lockstep::scalar
