// The levels between the scales on a GPU, and the tiles that cover them. Shared with float_adm.
#pragma once

#include <array>
#include <vector>

#include "gpu/program.h"
#include "metrics/adm/geometry.h"
#include "metrics/adm/scores.h"

namespace lockstep::adm {

namespace tiles {
#include "metrics/adm/tile.params"
}

using tiles::kBandLines;
using tiles::kVariantLines;

inline int line_count(size_t variants) { return kBandLines + kVariantLines * static_cast<int>(variants); }

template <class Function>
auto energies_of_lines(size_t variant, Function of_line) {
  const auto bands = [&](size_t first) {
    return std::array{of_line(first), of_line(first + 1), of_line(first + 2)};
  };
  const size_t restored = kBandLines + kVariantLines * variant;
  return Energies<decltype(of_line(0))>{bands(restored), bands(restored + kBandLines), bands(0)};
}

class Pyramid {
 public:
  // With `pack_first`, the level after scale 0 holds 16-bit values.
  Pyramid(const Format& format, int first_scale, int others, bool pack_first, gpu::Resources& resources);

  const Scale& operator[](int scale) const { return geometry_[scale]; }

  // Returns the kernel's SOURCE definition for a scale, which says how its input is stored.
  int source(int scale) const;

  // `run` is the kernel's kRun.
  gpu::Groups groups(int scale, int run) const;

  tiles::Tiling tiling(int scale, int other, const gpu::PlaneView& reference, const gpu::PlaneView& distorted,
                       const gpu::Encoder& encoder) const;

 private:
  int level_pitch(int scale) const;

  Geometry geometry_;
  int depth_;
  bool pack_first_;
  // Each distorted picture has its own levels.
  std::vector<std::array<gpu::Region, kScales - 1>> levels_;
};

}  // namespace lockstep::adm
