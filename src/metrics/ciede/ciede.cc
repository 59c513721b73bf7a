// `ciede`: the mean CIEDE2000 colour difference, in decibels.
#include "metrics/ciede/ciede.h"

#include <cmath>

#include "metrics/metric.h"

namespace lockstep::metrics {
namespace {

void plan(const OptionValues& /*values*/, Planner& planner) {
  planner.require_size(/*side=*/1, /*plane=*/1);
  const auto sums = planner.measure<ColourDifferenceMeasure>({});
  const Key key = planner.key("ciede2000");
  const double units = double{lockstep::ciede::kUnits} * planner.format().width * planner.format().height;
  planner.finish([=](FrameScores& frame) {
    frame.set(key, 45 - 20 * std::log10(static_cast<double>(frame.sums(sums)->units) / units));
  });
}

}  // namespace

const Metric& ciede() {
  static const Metric metric{.name = "ciede",
                             .summary = "CIEDE2000 colour difference, in decibels; infinite for equal frames",
                             .outputs = {{.log_name = "ciede2000"}},
                             .plan = plan};
  return metric;
}

}  // namespace lockstep::metrics
