// Implements the piecewise cubic Hermite interpolant of Fritsch and Butland, which keeps monotonic data
// monotonic. The end slopes are those of MATLAB and SciPy, which published BD-rates use.
#pragma once

#include <cstddef>
#include <vector>

namespace lockstep::search {

class Pchip {
 public:
  struct Point {
    double x;
    double y;
  };

  // There must be at least two points, in any order, with distinct values of x.
  explicit Pchip(std::vector<Point> points);

  double low() const { return points_.front().x; }
  double high() const { return points_.back().x; }

  // Beyond either end, the curve continues along the straight line through the two outermost points.
  double operator()(double x) const;

  // Both bounds must lie between low() and high().
  double integral(double from, double to) const;

 private:
  double secant(size_t piece) const;

  std::vector<Point> points_;
  std::vector<double> slopes_;
};

}  // namespace lockstep::search
