// Samples above their depth's maximum, on which the metrics' fixed-point sums would overflow.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "lockstep/picture.h"

namespace lockstep {

// For a caller who has filled the pictures.
constexpr std::string_view kExcessRemedy = "samples belong in the low bits, so shift those of P010 down";

inline bool has_spare_bits(const Format& format) { return format.depth < 8 * format.sample_bytes(); }

// The bitwise OR of all samples.
uint16_t bits_used(std::span<const uint16_t> samples);

struct Excess {
  int y;
  std::span<const uint16_t> row;
  int sample;  // the row's largest
  int maximum;
};

// The first such row of a host plane, from `top` up to `bottom`.
std::optional<Excess> find_excess(const Format& format, int plane, const Plane& rows, int top, int bottom);

inline std::optional<Excess> find_excess(const Format& format, int plane, const Plane& rows) {
  return find_excess(format, plane, rows, 0, format.plane_height(plane));
}

}  // namespace lockstep
