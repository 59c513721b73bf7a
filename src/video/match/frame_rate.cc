#include "video/match/frame_rate.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

namespace lockstep::video {
namespace {

// A period is the time from one frame to the next.
struct Period {
  double seconds = 0;
  double uncertainty = 0;
  bool varies = false;

  bool fits(double rate) const { return std::abs(1 / rate - seconds) <= uncertainty; }
};

// Measures the period, ignoring a few dropped frames or jumps of the clock.
std::optional<Period> measure_period(std::span<const double> seconds) {
  constexpr double kClockRounding = 1e-3;
  // This ratio admits a pulldown, which shows frames alternately for two fields and for three.
  constexpr double kMostRatio = 1.6;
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

// Snaps the rate to a whole number or its NTSC variant (x 1000/1001), if the measured period allows either.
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
