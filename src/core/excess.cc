#include "core/excess.h"

#include <algorithm>

namespace lockstep {

uint16_t bits_used(std::span<const uint16_t> samples) {
  uint16_t bits = 0;
#pragma GCC unroll 4
  for (const uint16_t sample : samples) bits |= sample;
  return bits;
}

std::optional<Excess> find_excess(const Format& format, int plane, const Plane& rows, int top, int bottom) {
  if (!has_spare_bits(format)) return std::nullopt;
  const int maximum = (1 << format.depth) - 1;
  for (int y = top; y < bottom; ++y) {
    const std::span row(rows.row<const uint16_t>(y), format.plane_width(plane));
    if (bits_used(row) > maximum) return Excess{y, row, std::ranges::max(row), maximum};
  }
  return std::nullopt;
}

}  // namespace lockstep
