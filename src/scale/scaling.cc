#include "scale/scaling.h"

#include <algorithm>
#include <cmath>

#include "core/arithmetic.h"

namespace lockstep::scale {
namespace {

constexpr int kNoRepeat = 16;

// Only a result of 8 bits from a deeper source is dithered. The values are 64ths of its least step.
constexpr std::array<std::array<int, kDitherSide>, kDitherSide> kDither{{{18, 34, 30, 46, 17, 33, 29, 45},
                                                                         {50, 2, 62, 14, 49, 1, 61, 13},
                                                                         {26, 42, 22, 38, 25, 41, 21, 37},
                                                                         {58, 10, 54, 6, 57, 9, 53, 5},
                                                                         {16, 32, 28, 44, 19, 35, 31, 47},
                                                                         {48, 0, 60, 12, 51, 3, 63, 15},
                                                                         {24, 40, 20, 36, 27, 43, 23, 39},
                                                                         {56, 8, 52, 4, 59, 11, 55, 7}}};

// The levels of ITU-T H.273 as intermediate values: the one that stays in place, and the distance from black
// to white or between chroma's extremes.
struct Levels {
  Levels(bool full_range, int depth, int plane, int bits)
      : anchor((plane > 0 ? 128 : (full_range ? 0 : 16)) << (bits - 8)),
        extent(full_range ? ((1 << depth) - 1) << (bits - depth) : (plane > 0 ? 224 : 219) << (bits - 8)) {}

  int64_t anchor;
  int extent;
};

void set_range_change(const Change& change, int plane, Rounding& rounding) {
  constexpr int64_t kOne = 1 << kGainBits;
  const Levels from(change.from_full_range, change.from.depth, plane, rounding.bits);
  const Levels to(change.to_full_range, change.to.depth, plane, rounding.bits);
  const int64_t factor = std::llround(static_cast<double>(kOne * to.extent) / from.extent);
  rounding.gain = static_cast<int>(factor - kOne);
  rounding.offset = static_cast<int>(to.anchor * kOne - from.anchor * factor);
}

Taps axis_taps(int from_size, int from_shift, int to_size, int to_shift, int bits, Filter filter) {
  return make_taps(divide_up(from_size, 1 << from_shift), divide_up(to_size, 1 << to_shift), bits, filter);
}

Taps zero_taps(int results) {
  return {.places = std::vector<int32_t>(results), .weights = std::vector<int16_t>(results)};
}

}  // namespace

bool Change::resamples() const {
  return from.width != to.width || from.height != to.height || from.depth > to.depth ||
         from_full_range != to_full_range || (from.chroma != to.chroma && from.chroma != Chroma::k400);
}

bool Change::shrinks_greatly() const {
  constexpr int kMostFactor = 20;
  return from.width > kMostFactor * to.width || from.height > kMostFactor * to.height;
}

PlaneScaling::PlaneScaling(const Change& change, int plane)
    : rounding{.source_depth = change.from.depth,
               .depth = change.to.depth,
               .bits = change.to.depth <= 14 ? 15 : 19,
               .repeat_shift = kNoRepeat} {
  const Format& from = change.from;
  const Format& to = change.to;
  const int sum_bits = rounding.bits + kBitsDown;
  if (plane >= from.planes()) {
    across = zero_taps(to.stored_width(plane));
    down = zero_taps(to.stored_height(plane));
    bias.fill(1 << (sum_bits - 1));
    return;
  }
  source_plane = plane;
  across =
      axis_taps(from.width, from.shift_x(plane), to.width, to.shift_x(plane), kBitsAcross, change.filter);
  down = axis_taps(from.height, from.shift_y(plane), to.height, to.shift_y(plane), kBitsDown, change.filter);
  only_shifts = !change.resamples();
  if (only_shifts && change.repeat_top_bits && plane == 0) rounding.repeat_shift = from.depth;
  if (change.from_full_range != change.to_full_range) set_range_change(change, plane, rounding);

  bias.fill(1 << (sum_bits - to.depth - 1));
  if (from.depth == 8 || to.depth > 8 || !change.dithers) return;
  const int phase = plane == 2 ? 3 : 0;
  for (int y = 0; y < kDitherSide; ++y) {
    for (int x = 0; x < kDitherSide; ++x)
      bias.at(y * kDitherSide + x) = kDither.at(y).at((x + phase) % kDitherSide) << (sum_bits - 8 - 6);
  }
}

}  // namespace lockstep::scale
