#include "metrics/adm/pyramid.h"

#include "core/arithmetic.h"

namespace lockstep::adm {
namespace {

// The first tile's margin lies just before the needed columns, or one column further left so that its index
// is odd.
int left_of(const Scale& scale) { return (scale.x.needed.begin - 2) | 1; }
int top_of(const Scale& scale) { return scale.y.needed.begin - 1; }

}  // namespace

Pyramid::Pyramid(const Format& format, int first_scale, int others, bool pack_first,
                 gpu::Resources& resources)
    : geometry_(geometry_of(format, first_scale)),
      depth_(format.depth),
      pack_first_(pack_first),
      levels_(others) {
  for (auto& levels : levels_) {
    for (int scale = 0; scale < kScales - 1; ++scale) {
      const size_t position_bytes = source(scale + 1) == tiles::kPackedLevel ? 4 : 8;
      levels[scale] = resources.scratch(position_bytes * level_pitch(scale) * geometry_[scale].y.size);
    }
  }
}

int Pyramid::source(int scale) const {
  if (scale == 0) return depth_ > 8 ? tiles::kWordSamples : tiles::kByteSamples;
  return scale == 1 && pack_first_ ? tiles::kPackedLevel : tiles::kPairedLevel;
}

gpu::Groups Pyramid::groups(int scale, int run) const {
  const Scale& bands = geometry_[scale];
  return {divide_up(bands.x.needed.end - left_of(bands) - 1, tiles::kThreadsAcross * run - 2),
          divide_up(bands.y.needed.size(), tiles::kTileHeight - 2)};
}

tiles::Tiling Pyramid::tiling(int scale, int other, const gpu::PlaneView& reference,
                              const gpu::PlaneView& distorted, const gpu::Encoder& encoder) const {
  const Scale& bands = geometry_[scale];
  const int chunk_bytes = depth_ > 8 ? 8 : 4;
  tiles::Tiling tiling{.reference = reference.data,
                       .distorted = distorted.data,
                       .next = scale < kScales - 1 ? encoder.address(levels_[other][scale]) : 0,
                       .reference_pitch = reference.pitch / chunk_bytes,
                       .distorted_pitch = distorted.pitch / chunk_bytes,
                       .next_pitch = level_pitch(scale),
                       .depth = depth_,
                       .input_width = bands.x.input,
                       .input_height = bands.y.input,
                       .left = left_of(bands),
                       .top = top_of(bands),
                       .right = bands.x.needed.end,
                       .bottom = bands.y.needed.end,
                       .core_left = bands.x.core.begin,
                       .core_top = bands.y.core.begin,
                       .core_right = bands.x.core.end,
                       .core_bottom = bands.y.core.end};
  if (scale > 0) {
    tiling.reference = encoder.address(levels_[other][scale - 1]);
    tiling.reference_pitch = level_pitch(scale - 1) / (source(scale) == tiles::kPackedLevel ? 4 : 2);
  }
  return tiling;
}

int Pyramid::level_pitch(int scale) const { return round_up(geometry_[scale].x.size, 4); }

}  // namespace lockstep::adm
