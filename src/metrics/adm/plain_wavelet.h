// One scale of the wavelet on whole planes, for the plain definitions of adm and float_adm.
#pragma once

#include <array>
#include <utility>
#include <vector>

#include "core/arithmetic.h"
#include "core/borders.h"
#include "core/grid.h"

namespace lockstep::adm {

// The horizontal, vertical and diagonal bands, in that order.
template <class T>
using Details = std::array<Grid<T>, 3>;

template <class Function>
auto each_band(Function make) {
  return std::array{make(0), make(1), make(2)};
}

// Returns the details of `image` and replaces it by its approximation. A filter is called with whether it is
// the high-pass one, and its four inputs. Details that are not wanted are left empty.
template <class T, class ColumnFilter, class RowFilter>
Details<T> decompose(Grid<T>& image, ColumnFilter column_filter, RowFilter row_filter,
                     bool wants_details = true) {
  const int width = image.width();
  const int height = image.height();
  Grid<T> approximation(divide_up(width, 2), divide_up(height, 2));
  Details<T> details = each_band([&](int /*band*/) { return wants_details ? approximation : Grid<T>(0, 0); });

  // One row of each vertical filter. The horizontal taps reach one sample before it and two beyond it.
  std::vector<T> low(1 + width + 2);
  std::vector<T> high(1 + width + 2);
  const auto down = [&](int y, bool high_pass, T* columns) {
    const auto row = [&](int k) { return &image(0, fold(2 * y - 1 + k, height)); };
    const std::array rows{row(0), row(1), row(2), row(3)};
    for (int x = 0; x < width; ++x)
      columns[x] = static_cast<T>(
          column_filter(high_pass, std::array{rows[0][x], rows[1][x], rows[2][x], rows[3][x]}));
    for (const int x : {-1, width, width + 1}) columns[x] = columns[fold(x, width)];
  };
  const auto along = [&](const T* columns, bool high_pass, T* band) {
    for (int x = 0, size = divide_up(width, 2); x < size; ++x) {
      const T* const taps = columns + 2 * x - 1;
      band[x] = static_cast<T>(row_filter(high_pass, std::array{taps[0], taps[1], taps[2], taps[3]}));
    }
  };
  for (int y = 0; y < approximation.height(); ++y) {
    down(y, /*high_pass=*/false, &low[1]);
    along(&low[1], /*high_pass=*/false, &approximation(0, y));
    if (!wants_details) continue;
    down(y, /*high_pass=*/true, &high[1]);
    along(&high[1], /*high_pass=*/false, &details[0](0, y));
    along(&low[1], /*high_pass=*/true, &details[1](0, y));
    along(&high[1], /*high_pass=*/true, &details[2](0, y));
  }
  image = std::move(approximation);
  return details;
}

// Returns the luma plane with mid-grey subtracted.
template <class T>
Grid<T> centred_luma(const Picture& picture) {
  Grid<T> samples = samples_of<T>(picture, 0);
  const auto middle = static_cast<T>(1 << (picture.format().depth - 1));
  for (T& sample : samples.all()) sample -= middle;
  return samples;
}

}  // namespace lockstep::adm
