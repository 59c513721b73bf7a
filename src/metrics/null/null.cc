// `null` measures nothing, so a run with only this metric shows what reading the frames costs.
#include "metrics/metric.h"

namespace lockstep::metrics {

const Metric& null() {
  static const Metric metric{.name = "null",
                             .summary = "accepts every frame and writes nothing",
                             .plan = [](const OptionValues& /*values*/, Planner& /*planner*/) {}};
  return metric;
}

}  // namespace lockstep::metrics
