#include "metrics/adm/geometry.h"

#include <algorithm>

#include "core/arithmetic.h"

namespace lockstep::adm {
namespace {

Axis axis_of(int input) {
  const int size = divide_up(input, 2);
  const int margin = std::max(0, (size - 5) / 10);
  const Range details{std::max(margin - 1, 0), std::min(size - margin + 1, size)};
  return {input, size, {margin, size - margin}, details, details};
}

}  // namespace

Range Axis::inputs() const {
  return {std::max(2 * needed.begin - 1, 0), std::min(2 * needed.end + 1, input)};
}

Geometry geometry_of(const Format& format, int first_scale) {
  Geometry geometry;
  geometry[0] = {axis_of(format.width), axis_of(format.height)};
  for (int scale = 1; scale < kScales; ++scale) {
    geometry[scale] = {axis_of(geometry[scale - 1].x.size), axis_of(geometry[scale - 1].y.size)};
  }
  for (int scale = kScales - 2; scale >= 0; --scale) {
    for (const auto direction : {&Scale::x, &Scale::y}) {
      Axis& axis = geometry[scale].*direction;
      const Range read = (geometry[scale + 1].*direction).inputs();
      axis.needed = {std::min(axis.needed.begin, read.begin), std::max(axis.needed.end, read.end)};
      if (scale < first_scale) axis.details = {};
    }
  }
  return geometry;
}

}  // namespace lockstep::adm
