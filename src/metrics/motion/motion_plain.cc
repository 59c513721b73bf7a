// The definition of integer motion. The direction of the difference and the order of the passes both matter,
// since rounding is not symmetric about zero.
#include <array>
#include <cstdlib>

#include "core/arithmetic.h"
#include "core/borders.h"
#include "core/grid.h"
#include "metrics/motion/motion.h"

namespace lockstep {
namespace {

template <class ValueAt>
int64_t smooth(int centre, int size, int shift, ValueAt value_at) {
  using namespace motion;
  constexpr std::array kTaps{kOuterTap, kInnerTap, kCentreTap, kInnerTap, kOuterTap};
  int64_t sum = 0;
  for (int k = 0; k < 5; ++k) sum += int64_t{kTaps[k]} * value_at(mirror(centre + k - 2, size));
  return round_shift(sum, shift);
}

}  // namespace

MotionMeasure::Sums MotionMeasure::plain(const Shared& /*shared*/, const Variant& /*variant*/,
                                         const Picture& newer, const Picture& older) {
  const Format& format = newer.format();
  const Grid<int> before = samples_of<int>(older, 0);
  const Grid<int> after = samples_of<int>(newer, 0);
  const Grid<int> columns(format.width, format.height, [&](int x, int y) {
    return smooth(y, format.height, format.depth, [&](int row) { return before(x, row) - after(x, row); });
  });
  Sums sums{};
  for (int y = 0; y < format.height; ++y) {
    for (int x = 0; x < format.width; ++x) {
      sums.absolute_differences +=
          std::abs(smooth(x, format.width, /*shift=*/16, [&](int at) { return columns(at, y); }));
    }
  }
  return sums;
}

}  // namespace lockstep
