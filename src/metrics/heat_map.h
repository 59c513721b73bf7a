// A heat map shows where in a frame a metric finds fault. It comes from the metric's definition, whose terms
// are added up in each cell of a coarse grid instead of over the whole frame.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <string_view>

#include "core/grid.h"
#include "simd/target.h"

namespace lockstep {

// Tells a reader how to interpret a map. In every map, 0 means no fault and higher is worse.
struct MapLegend {
  // The id becomes a part of file names.
  std::string_view id;
  std::string_view label;
  // This phrase starts a sentence that a place completes, as in "Detail is lost at the top left".
  std::string_view fault;
  std::string_view about;
  std::string_view unit;
  // A report names the places where the map reaches this value.
  float noticeable = 0;
  // The colour scale ends at this value.
  float full = 0;
};

// The number of cells into which a frame is divided.
struct CellCount {
  int columns = 1;
  int rows = 1;
};

struct HeatMap {
  // Both pictures lie on the host, and have the plan's format.
  struct Request {
    const Picture& reference;
    const Picture& distorted;
    CellCount cells;
    simd::Target target;
  };

  const MapLegend* legend;
  // The function may be called from several threads at once.
  std::function<Grid<float>(const Request&)> draw;
};

// Calls add(x, y, sum) for the samples of a plane, each with the sum of its cell. Where the plane is coarser
// than the cells, a sample serves several of them.
template <class Sum, class Add>
Grid<Sum> sum_by_cell(int width, int height, CellCount cells, Add add) {
  const auto edge = [](int cell, int count, int size) {
    return static_cast<int>(int64_t{cell} * size / count);
  };
  return {cells.columns, cells.rows, [&](int column, int row) {
            const int left = edge(column, cells.columns, width);
            const int right = std::max(edge(column + 1, cells.columns, width), left + 1);
            const int top = edge(row, cells.rows, height);
            const int bottom = std::max(edge(row + 1, cells.rows, height), top + 1);
            Sum sum{};
            for (int y = top; y < bottom; ++y) {
              for (int x = left; x < right; ++x) add(x, y, sum);
            }
            return sum;
          }};
}

// Returns the mean of value_at(x, y) over the samples of each cell.
template <class ValueAt>
Grid<float> mean_by_cell(int width, int height, CellCount cells, ValueAt value_at) {
  struct Sum {
    float total;
    float samples;
  };
  const Grid<Sum> sums = sum_by_cell<Sum>(width, height, cells, [&](int x, int y, Sum& sum) {
    sum.total += value_at(x, y);
    sum.samples += 1;
  });
  return {cells.columns, cells.rows, [&](int x, int y) { return sums(x, y).total / sums(x, y).samples; }};
}

// Adds term_at(column, row) to each cell of a map.
template <class TermAt>
void add_to_cells(Grid<float>& map, TermAt term_at) {
  for (int row = 0; row < map.height(); ++row) {
    for (int column = 0; column < map.width(); ++column)
      map(column, row) += static_cast<float>(term_at(column, row));
  }
}

}  // namespace lockstep
