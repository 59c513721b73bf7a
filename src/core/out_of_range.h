// Finds samples that are too large for their bit depth. The metrics' fixed-point sums would overflow on them.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "lockstep/picture.h"

namespace lockstep {

// This advice is for callers of the API, who fill the pictures themselves.
constexpr std::string_view kOutOfRangeRemedy = "samples belong in the low bits, so shift those of P010 down";

inline bool has_spare_bits(const Format& format) { return format.depth < 8 * format.sample_bytes(); }

// Returns the bitwise OR of all samples.
uint16_t bits_used(std::span<const uint16_t> samples);

struct OutOfRange {
  int y;
  std::span<const uint16_t> row;
  // This is the largest sample of the row.
  int sample;
  int maximum;
};

// Finds the first row in [top, bottom) of a host plane that has a sample out of range.
std::optional<OutOfRange> find_out_of_range(const Format& format, int plane, const Plane& rows, int top,
                                            int bottom);

inline std::optional<OutOfRange> find_out_of_range(const Format& format, int plane, const Plane& rows) {
  return find_out_of_range(format, plane, rows, 0, format.plane_height(plane));
}

}  // namespace lockstep
