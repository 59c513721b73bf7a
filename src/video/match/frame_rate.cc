#include "video/match/frame_rate.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

namespace lockstep::video {
namespace {

// The time from one frame to the next.
struct Period {
  double seconds = 0;
  double uncertainty = 0;
  bool varies = false;

  bool fits(double rate) const { return std::abs(1 / rate - seconds) <= uncertainty; }
};

// A few dropped frames or breaks in the clock do not count.
std::optional<Period> measure_period(std::span<const double> seconds) {
  constexpr double kClockRounding = 1e-3;
  constexpr double kMostRatio = 1.6;  // A pulldown shows frames for two fields and for three.
  constexpr double kLeastRegularShare = 0.9;
  if (seconds.size() < 2 || !(seconds.back() > seconds.front())) return std::nullopt;
  std::vector<double> intervals;
  for (size_t i = 1; i < seconds.size(); ++i) intervals.push_back(seconds[i] - seconds[i - 1]);
  std::ranges::sort(intervals);
  const auto all = static_cast<double>(intervals.size());
  const double median = intervals[intervals.size() / 2];
  std::erase_if(intervals,
                [&](double each) { return each * kMostRatio <= median || each >= median * kMostRatio; });
  const auto regular = static_cast<double>(intervals.size());
  if (regular < kLeastRegularShare * all)
    return Period{.seconds = (seconds.back() - seconds.front()) / all, .varies = true};

  // The errors of the times cancel, except at the ends of each run of regular intervals.
  const double error = std::max(kClockRounding, intervals.back() - intervals.front());
  const double runs = all - regular + 1;
  return Period{std::reduce(intervals.begin(), intervals.end()) / regular, error * runs / regular};
}

// The nearer of a whole number and its NTSC twin, if the period allows that.
double nominal_rate(double rate, const Period& period) {
  const double whole = std::round(rate);
  const double ntsc = whole * 1000 / 1001;
  const bool whole_is_nearer = std::abs(whole - rate) <= std::abs(ntsc - rate);
  for (const double usual : {whole_is_nearer ? whole : ntsc, whole_is_nearer ? ntsc : whole}) {
    if (usual > 0 && period.fits(usual)) return usual;
  }
  return rate;
}

}  // namespace

std::optional<ShownRate> shown_rate(std::optional<double> declared, std::span<const double> seconds) {
  // A muxer that divides the frames by a rounded duration declares 24.001 for 24.
  constexpr double kDeclaredError = 4e-4;
  std::optional<Period> period = measure_period(seconds);
  if (!period && declared) period = {1 / *declared, kDeclaredError / *declared};
  if (!period) return std::nullopt;
  const double rate = declared && period->fits(*declared) ? *declared : 1 / period->seconds;
  return ShownRate{nominal_rate(rate, *period), period->varies};
}

}  // namespace lockstep::video
