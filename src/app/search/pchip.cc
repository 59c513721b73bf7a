#include "app/search/pchip.h"

#include <algorithm>
#include <cmath>

namespace lockstep::search {
namespace {

// Returns the slope of a parabola through the three outermost points, limited so that the piece stays
// monotonic.
double end_slope(double width, double next_width, double secant, double next_secant) {
  const double slope = ((2 * width + next_width) * secant - width * next_secant) / (width + next_width);
  if (slope * secant <= 0) return 0;
  return secant * next_secant <= 0 && std::abs(slope) > 3 * std::abs(secant) ? 3 * secant : slope;
}

}  // namespace

Pchip::Pchip(std::vector<Point> points) : points_(std::move(points)) {
  std::ranges::sort(points_, {}, &Point::x);
  const size_t last = points_.size() - 1;
  slopes_.assign(points_.size(), secant(0));
  if (last == 1) return;
  const auto width = [&](size_t piece) { return points_[piece + 1].x - points_[piece].x; };
  for (size_t i = 1; i < last; ++i) {
    const double before = 2 * width(i) + width(i - 1);
    const double after = width(i) + 2 * width(i - 1);
    slopes_[i] =
        secant(i - 1) * secant(i) > 0 ? (before + after) / (before / secant(i - 1) + after / secant(i)) : 0;
  }
  slopes_[0] = end_slope(width(0), width(1), secant(0), secant(1));
  slopes_[last] = end_slope(width(last - 1), width(last - 2), secant(last - 1), secant(last - 2));
}

double Pchip::secant(size_t piece) const {
  return (points_[piece + 1].y - points_[piece].y) / (points_[piece + 1].x - points_[piece].x);
}

double Pchip::operator()(double x) const {
  if (x <= low()) return points_.front().y + (x - low()) * secant(0);
  if (x >= high()) return points_.back().y + (x - high()) * secant(points_.size() - 2);
  const size_t piece = std::ranges::upper_bound(points_, x, {}, &Point::x) - points_.begin() - 1;
  const double along = x - points_[piece].x;
  const double t = along / (points_[piece + 1].x - points_[piece].x);
  const double first = slopes_[piece];
  const double bend = first + slopes_[piece + 1] - 2 * secant(piece);
  return points_[piece].y + along * (first + t * (secant(piece) - first - bend + t * bend));
}

// Simpson's rule is exact for each cubic piece.
double Pchip::integral(double from, double to) const {
  double sum = 0;
  for (size_t piece = 0; piece + 1 < points_.size(); ++piece) {
    const double left = std::max(from, points_[piece].x);
    const double right = std::min(to, points_[piece + 1].x);
    if (left < right)
      sum += (right - left) * ((*this)(left) + 4 * (*this)((left + right) / 2) + (*this)(right)) / 6;
  }
  return sum;
}

}  // namespace lockstep::search
