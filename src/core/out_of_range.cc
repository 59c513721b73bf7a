#include "core/out_of_range.h"

#include <algorithm>
#include <array>

namespace lockstep {

uint16_t bits_used(std::span<const uint16_t> samples) {
  // Several vectors are kept, since with one each step would wait for the step before.
  std::array<uint16_t, 64> lanes{};
  for (; samples.size() >= lanes.size(); samples = samples.subspan(lanes.size())) {
    for (size_t i = 0; i < lanes.size(); ++i) lanes[i] |= samples[i];
  }
  uint16_t bits = 0;
  for (const uint16_t lane : lanes) bits |= lane;
  for (const uint16_t sample : samples) bits |= sample;
  return bits;
}

std::optional<OutOfRange> find_out_of_range(const Format& format, int plane, const Plane& rows, int top,
                                            int bottom) {
  if (!has_spare_bits(format)) return std::nullopt;
  const int maximum = (1 << format.depth) - 1;
  for (int y = top; y < bottom; ++y) {
    const std::span row(rows.row<const uint16_t>(y), format.plane_width(plane));
    if (bits_used(row) > maximum) return OutOfRange{y, row, std::ranges::max(row), maximum};
  }
  return std::nullopt;
}

}  // namespace lockstep
