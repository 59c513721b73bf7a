// Says which of a model's features have cost a frame how many points.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "lockstep/format.h"
#include "lockstep/model.h"
#include "lockstep/score_table.h"

namespace lockstep {

struct FeatureCosts {
  struct Cost {
    // The name comes from Metric::fault.
    std::string_view fault;
    double points = 0;
  };

  // The frame would have this score if none of these metrics found a fault.
  double perfect = 0;
  // The largest cost comes first. Together they add up to `perfect` minus the frame's score.
  std::vector<Cost> costs;
};

// The model is not linear, so what one fault costs depends on the others. Each gets its Shapley value: its
// cost, averaged over all orders in which the faults could be added. Returns nothing if no metric of the
// model names a fault, or if the frame lacks an input.
std::optional<FeatureCosts> feature_costs(const Model& model, const ScoreTable& table, const Format& format,
                                          uint32_t frame);

}  // namespace lockstep
