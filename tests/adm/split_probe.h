// Single positions, taken through the fast paths' split.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "simd/target.h"

namespace lockstep::adm {

struct Position {
  std::array<int32_t, 3> reference;
  std::array<int32_t, 3> distorted;
};

struct SplitPosition {
  std::array<int32_t, 3> restored;
  int32_t aligned;
};

struct Probed {
  std::vector<SplitPosition> positions;
  // `settled` counts the positions that needed the exact angle test.
  int settled = 0;
};

// `narrow` uses the 16-bit lanes of scale 0.
Probed split_on_simd(simd::Target target, std::span<const Position> positions, bool narrow,
                     double gain_limit);

}  // namespace lockstep::adm
