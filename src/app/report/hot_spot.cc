#include "app/report/hot_spot.h"

#include <algorithm>
#include <climits>
#include <utility>
#include <vector>

#include "core/borders.h"
#include "metrics/heat_map.h"

namespace lockstep::report {
namespace {

Grid<float> smoothed(const Grid<float>& map) {
  constexpr int kRadius = 2;
  const auto along = [](const Grid<float>& cells, int step_x, int step_y) {
    return Grid<float>(cells.width(), cells.height(), [&](int x, int y) {
      float sum = 0;
      for (int i = -kRadius; i <= kRadius; ++i)
        sum += cells(clamp_index(x + i * step_x, cells.width()), clamp_index(y + i * step_y, cells.height()));
      return sum / (2 * kRadius + 1);
    });
  };
  return along(along(map, /*step_x=*/1, /*step_y=*/0), /*step_x=*/0, /*step_y=*/1);
}

// A patch is a connected set of cells. Its bounds are inclusive.
struct Patch {
  void add(int x, int y, float value) {
    left = std::min(left, x);
    top = std::min(top, y);
    right = std::max(right, x);
    bottom = std::max(bottom, y);
    total += value;
    if (value <= peak) return;
    peak = value;
    peak_x = x;
    peak_y = y;
  }

  int left = INT_MAX;
  int top = INT_MAX;
  int right = 0;
  int bottom = 0;
  float total = 0;
  float peak = 0;
  int peak_x = 0;
  int peak_y = 0;
};

// Returns the patch of cells with values of at least `least` around the starting cell, and clears them in the
// map.
Patch take_patch(Grid<float>& map, int start_x, int start_y, float least) {
  Patch patch;
  std::vector<std::pair<int, int>> pending{{start_x, start_y}};
  while (!pending.empty()) {
    const auto [x, y] = pending.back();
    pending.pop_back();
    if (x < 0 || y < 0 || x >= map.width() || y >= map.height() || !(map(x, y) >= least)) continue;
    patch.add(x, y, std::exchange(map(x, y), 0.0F));
    pending.insert(pending.end(), {{x - 1, y}, {x + 1, y}, {x, y - 1}, {x, y + 1}});
  }
  return patch;
}

}  // namespace

HotSpot find_hot_spot(const Grid<float>& map, float noticeable, const video::Size& frame) {
  Grid<float> cells = smoothed(map);
  const auto noticed = std::ranges::count_if(cells.all(), [&](float value) { return value >= noticeable; });
  HotSpot spot{.peak = std::ranges::max(cells.all()),
               .share = static_cast<float>(noticed) / static_cast<float>(cells.all().size())};
  if (noticed == 0) return spot;

  // Where the whole frame is poor, a higher threshold still singles out its worst part.
  constexpr float kShareOfPeak = 0.6F;
  const float least = std::max(noticeable, kShareOfPeak * spot.peak);
  Patch worst;
  for (int y = 0; y < cells.height(); ++y) {
    for (int x = 0; x < cells.width(); ++x) {
      if (cells(x, y) >= least)
        worst = std::ranges::max(worst, take_patch(cells, x, y, least), {}, &Patch::total);
    }
  }
  const int left = worst.left * frame.width / cells.width();
  const int top = worst.top * frame.height / cells.height();
  spot.region = {left, top, (worst.right + 1) * frame.width / cells.width() - left,
                 (worst.bottom + 1) * frame.height / cells.height() - top};
  spot.x = (2 * worst.peak_x + 1) * frame.width / (2 * cells.width());
  spot.y = (2 * worst.peak_y + 1) * frame.height / (2 * cells.height());
  return spot;
}

video::Window most_different(const Picture& one, const Picture& other, const video::Size& size) {
  constexpr int kCellSide = 24;
  const Format& format = one.format();
  video::Window window{0, 0, std::min(size.width, format.width), std::min(size.height, format.height)};
  const CellCount cells{format.width / kCellSide, format.height / kCellSide};
  const auto luma = [&](const Picture& picture, int x, int y) -> int64_t {
    return format.depth > 8 ? picture.plane(0).row<uint16_t>(y)[x] : picture.plane(0).row<uint8_t>(y)[x];
  };
  const Grid<int64_t> squares = sum_by_cell<int64_t>(
      cells.columns * kCellSide, cells.rows * kCellSide, cells, [&](int x, int y, int64_t& sum) {
        const int64_t difference = luma(one, x, y) - luma(other, x, y);
        sum += difference * difference;
      });

  int64_t most = 0;
  for (int top = 0; top * kCellSide + window.height <= format.height; ++top) {
    for (int left = 0; left * kCellSide + window.width <= format.width; ++left) {
      int64_t sum = 0;
      for (int y = top; y < top + window.height / kCellSide; ++y) {
        for (int x = left; x < left + window.width / kCellSide; ++x) sum += squares(x, y);
      }
      if (sum <= most) continue;
      most = sum;
      window.left = left * kCellSide;
      window.top = top * kCellSide;
    }
  }
  return window;
}

}  // namespace lockstep::report
