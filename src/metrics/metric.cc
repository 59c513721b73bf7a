#include "metrics/metric.h"

#include "core/fail.h"

namespace lockstep {

namespace metrics {
#define METRIC(name) const Metric& name();
#include "metric_list.inc"
#undef METRIC
}  // namespace metrics

std::span<const Metric* const> all_metrics() {
  static const std::vector<const Metric*> list{
#define METRIC(name) &metrics::name(),
#include "metric_list.inc"
#undef METRIC
  };
  return list;
}

void Planner::require_size(int side, int plane) const {
  if (plane >= format().planes())
    fail("needs chroma, but the video is 4:0:0; convert it to 4:2:0 first, or leave this metric out");
  const int width = format().plane_width(plane);
  const int height = format().plane_height(plane);
  if (width < side || height < side) {
    fail("needs {} of at least {}x{}, not {}x{}", plane == 0 ? "frames" : "chroma planes", side, side, width,
         height);
  }
}

}  // namespace lockstep
