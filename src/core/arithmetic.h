// Integer helpers that the metrics' definitions are written in.
#pragma once

#include <bit>
#include <cstdint>

namespace lockstep {

template <class T>
constexpr T divide_up(T value, T step) {
  return (value + step - 1) / step;
}

template <class T>
constexpr T round_up(T value, T step) {
  return divide_up(value, step) * step;
}

// Shifts right and rounds to nearest. Halves round toward positive infinity.
template <class T>
constexpr T round_shift(T value, int shift) {
  return (value + (T{1} << shift >> 1)) >> shift;
}

constexpr int ceil_log2(uint64_t value) { return static_cast<int>(std::bit_width(value - 1)); }

}  // namespace lockstep
