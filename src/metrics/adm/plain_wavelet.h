// One scale of the wavelet on whole planes, for the plain definitions of adm and float_adm.
#pragma once

#include <array>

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
// the high-pass one, and its four inputs.
template <class T, class ColumnFilter, class RowFilter>
Details<T> decompose(Grid<T>& image, ColumnFilter column_filter, RowFilter row_filter) {
  const int width = image.width();
  const int height = image.height();
  const auto down = [&](bool high) {
    return Grid<T>(width, divide_up(height, 2), [&](int x, int y) {
      const auto at = [&](int k) { return image(x, fold(2 * y - 1 + k, height)); };
      return column_filter(high, std::array{at(0), at(1), at(2), at(3)});
    });
  };
  const auto along = [&](const Grid<T>& columns, bool high) {
    return Grid<T>(divide_up(width, 2), columns.height(), [&](int x, int y) {
      const auto at = [&](int k) { return columns(fold(2 * x - 1 + k, width), y); };
      return row_filter(high, std::array{at(0), at(1), at(2), at(3)});
    });
  };
  const Grid<T> low = down(/*high=*/false);
  const Grid<T> high = down(/*high=*/true);
  image = along(low, /*high=*/false);
  return {along(high, /*high=*/false), along(low, /*high=*/true), along(high, /*high=*/true)};
}

// Returns the luma plane with mid-grey subtracted.
template <class T>
Grid<T> centred_luma(const Picture& picture) {
  const Grid<int> samples = samples_of<int>(picture, 0);
  const int middle = 1 << (picture.format().depth - 1);
  return Grid<T>(samples.width(), samples.height(), [&](int x, int y) { return samples(x, y) - middle; });
}

}  // namespace lockstep::adm
