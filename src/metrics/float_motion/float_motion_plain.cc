// The definition of float motion. Every operation rounds to float, in the order written.
#include <algorithm>
#include <cmath>

#include "core/borders.h"
#include "core/grid.h"
#include "metrics/float_motion/float_motion.h"

namespace lockstep {
namespace {

using namespace float_motion;

Grid<float> smoothed(const Picture& picture, const FloatMotionMeasure::Shared& shared) {
  const auto filter = [&](int centre, int size, auto value_at) {
    float sum = 0;
    for (int k = 0; k < 5; ++k) sum += shared.taps[k] * value_at(mirror(centre + k - 2, size));
    return sum;
  };
  const Grid<float> samples = samples_of<float>(picture, shared.plane);
  const float scale = sample_unit(picture.format().depth);
  const int width = samples.width();
  const int height = samples.height();
  const Grid<float> columns(width, height, [&](int x, int y) {
    return filter(y, height, [&](int row) { return samples(x, row) * scale - 128; });
  });
  return {width, height,
          [&](int x, int y) { return filter(x, width, [&](int at) { return columns(at, y); }); }};
}

Grid<float> half_size(const Grid<float>& plane) {
  const std::vector<HalvingTap> across = halving_taps(plane.width());
  const std::vector<HalvingTap> down = halving_taps(plane.height());
  return {static_cast<int>(across.size()), static_cast<int>(down.size()), [&](int x, int y) {
            const HalvingTap& column = across[x];
            const HalvingTap& row = down[y];
            return row.first_weight * column.first_weight * plane(column.first, row.first) +
                   row.first_weight * column.second_weight * plane(column.second, row.first) +
                   row.second_weight * column.first_weight * plane(column.first, row.second) +
                   row.second_weight * column.second_weight * plane(column.second, row.second);
          }};
}

uint64_t distance(const Grid<float>& a, const Grid<float>& b) {
  uint64_t sum = 0;
  for (int y = 0; y < a.height(); ++y) {
    for (int x = 0; x < a.width(); ++x) {
      sum += static_cast<uint64_t>(std::min(std::abs(a(x, y) - b(x, y)), kMaxDistance) * kDistanceUnits);
    }
  }
  return sum;
}

}  // namespace

FloatMotionMeasure::Sums FloatMotionMeasure::plain(const Shared& shared, const Variant& /*variant*/,
                                                   const Picture& newer, const Picture& older) {
  const Grid<float> after = smoothed(newer, shared);
  const Grid<float> before = smoothed(older, shared);
  return {distance(before, after), shared.halved ? distance(half_size(before), half_size(after)) : 0};
}

}  // namespace lockstep
