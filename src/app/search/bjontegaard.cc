#include "app/search/bjontegaard.h"

#include <algorithm>
#include <cmath>

#include "app/search/pchip.h"

namespace lockstep::search {
namespace {

template <class ToPoint>
std::optional<double> mean_difference(std::span<const RatePoint> anchor, std::span<const RatePoint> test,
                                      ToPoint to_point) {
  const auto interpolate = [&](std::span<const RatePoint> curve) {
    std::vector<Pchip::Point> points(curve.size());
    std::ranges::transform(curve, points.begin(), to_point);
    return Pchip(std::move(points));
  };
  const Pchip of_anchor = interpolate(anchor);
  const Pchip of_test = interpolate(test);
  const double low = std::max(of_anchor.low(), of_test.low());
  const double high = std::min(of_anchor.high(), of_test.high());
  if (low >= high) return std::nullopt;
  return (of_test.integral(low, high) - of_anchor.integral(low, high)) / (high - low);
}

}  // namespace

std::optional<double> bd_rate(std::span<const RatePoint> anchor, std::span<const RatePoint> test) {
  const std::optional<double> logarithm = mean_difference(anchor, test, [](const RatePoint& point) {
    return Pchip::Point{point.score, std::log(point.bitrate)};
  });
  return logarithm ? std::optional(100 * std::expm1(*logarithm)) : std::nullopt;
}

std::optional<double> bd_quality(std::span<const RatePoint> anchor, std::span<const RatePoint> test) {
  return mean_difference(anchor, test, [](const RatePoint& point) {
    return Pchip::Point{std::log(point.bitrate), point.score};
  });
}

}  // namespace lockstep::search
