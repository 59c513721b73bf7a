// The piecewise cubic Hermite interpolant of Fritsch and Butland, which keeps monotonic data monotonic. Its
// ends are those of MATLAB and SciPy, on which published BD-rates rest.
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

  // At least two, in any order, each with another x.
  explicit Pchip(std::vector<Point> points);

  double low() const { return points_.front().x; }
  double high() const { return points_.back().x; }

  // Beyond either end it goes on along the straight line through the last two points.
  double operator()(double x) const;

  // Both bounds lie between the ends.
  double integral(double from, double to) const;

 private:
  double secant(size_t piece) const;

  std::vector<Point> points_;
  std::vector<double> slopes_;
};

}  // namespace lockstep::search
